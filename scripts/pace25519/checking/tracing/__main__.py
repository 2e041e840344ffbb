"""The tracer's own process. It takes the number of calls and a command, and prints a result and its cause.

A process of its own can be timed out, takes the traced program with it when it ends, and shares no interpreter lock.
"""

import gc
import sys

from .follow import follow

gc.disable()  # nearly all that it makes lives to the end, so collecting would only take time
print(*follow(sys.argv[2:], int(sys.argv[1])))
