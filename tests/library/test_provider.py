"""The OpenSSL provider, through programs that know nothing of it, each against a peer that does not use it."""

import contextlib
import os
import socket
import subprocess
import time
from functools import cache
from pathlib import Path

import pytest

import answers
from built import HERE, installed, make
from pace25519 import reference
from support import ROOT, TIMEOUT, missing

pytestmark = pytest.mark.slow

SEED = bytes(range(32))
# What stands before a key's 32 bytes in DER (RFC 8410), by the last number of its identifier.
SECRET, PUBLIC = "302e020100300506032b65{:x}04220420", "302a300506032b65{:x}032100"
X25519, ED25519 = 110, 112
# The last has a Python and an nginx built on it, which are often one release behind. Both are 3.5 or later.
SYSTEM, NEWEST, WITH_CLIENTS = "", "NEWEST_OPENSSL", "OPENSSL_WITH_CLIENTS"
WATCHED = "-Wl,--wrap=pace25519_sign,--wrap=pace25519_verify,--wrap=pace25519_x25519"


@cache
def configuration(prefix):
    """The shipped one, for a provider that is built for that OpenSSL and has a witness."""
    place = installed("plain") / f"provider-{Path(prefix).name}"
    folders = f"-I{prefix}/include -L{prefix}/lib" if prefix else ""
    flags = f"OPENSSL_CFLAGS={folders} -Wall -Wextra -Werror {WATCHED} {HERE}/witness.c"
    make("plain", "install-provider", f"PREFIX={place}", f"PROVIDER={place}.so", flags)
    text = (ROOT / "bindings/openssl/openssl.cnf").read_text()
    (place / "openssl.cnf").write_text(text.replace("/usr/local", str(place)))
    return place / "openssl.cnf"


class OpenSSL:
    def __init__(self, prefix, folder):
        self.folder, self.folder_of_programs = folder, f"{prefix}/bin/" * bool(prefix)
        self.program = f"{self.folder_of_programs}openssl"
        self.plain = {**os.environ, "OPENSSL_CONF": os.devnull}
        self.ours = {**os.environ, "OPENSSL_CONF": str(configuration(prefix)), "WITNESS": str(folder / "witness")}

    def run(self, environment, words, stdin=b""):
        command = [self.program, *words.split()]
        return subprocess.run(
            command, cwd=self.folder, env=environment, input=stdin, capture_output=True, timeout=TIMEOUT, check=False
        )

    def output(self, environment, words):
        done = self.run(environment, words)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout

    def same(self, words):
        """The output, once it is seen to be the same with the provider and without. None for a failure."""
        ours, theirs = (self.run(environment, words) for environment in (self.ours, self.plain))
        assert (ours.returncode, ours.stdout) == (theirs.returncode, theirs.stdout), (words, ours.stderr)
        return None if ours.returncode else ours.stdout

    def write(self, **files):
        for name, content in files.items():
            (self.folder / name).write_bytes(content)

    def witnessed(self):
        """The library's functions that were called since the last time."""
        log = self.folder / "witness"
        called = set(log.read_text().split()) if log.exists() else set()
        log.unlink(missing_ok=True)
        return called

    def make_certificate(self):
        self.output(self.ours, "req -x509 -newkey ed25519 -noenc -subj /CN=localhost -keyout key.pem -out cert.pem")
        assert self.witnessed() == {"sign"}


def der(form, curve, key):
    return bytes.fromhex(form.format(curve)) + key


@pytest.fixture
def openssl(request, tmp_path, need):
    """The system's, or the one under the prefix that a variable names."""
    need("openssl")
    variable = getattr(request, "param", SYSTEM)
    return OpenSSL(variable and (os.environ.get(variable) or missing(f"needs {variable}")), tmp_path)


def on(*which):
    return pytest.mark.parametrize("openssl", which, indirect=True)


@on(SYSTEM, NEWEST)
def test_keys_signatures_and_shared_secrets_are_openssls_own(openssl):
    for name in ("ed25519", "x25519"):
        openssl.output(openssl.ours, f"genpkey -algorithm {name} -aes128 -pass pass:word -out {name}.pem")
        for view in ("-text", "-pubout", "-outform DER", "-check -noout"):
            assert openssl.same(f"pkey -in {name}.pem -passin pass:word {view}")
    point, zero = (der(PUBLIC, X25519, reference.pack(u)) for u in (2**255 + 9, 0))
    openssl.write(seed=der(SECRET, ED25519, SEED), secret=der(SECRET, X25519, SEED), point=point, zero=zero, m=b"hi")
    assert openssl.same("pkeyutl -sign -rawin -inkey seed -in m") == reference.sign(SEED, b"hi")[:64]
    assert openssl.same("pkeyutl -derive -inkey secret -peerkey point") == reference.x25519(SEED, reference.pack(9))
    assert openssl.witnessed() == {"sign", "x25519"}
    assert openssl.same("pkeyutl -derive -inkey secret -peerkey zero") is None
    assert openssl.same("pkeyutl -sign -rawin -digest sha256 -inkey seed -in m") is None


@on(SYSTEM, NEWEST)
def test_its_verdicts_are_openssls_own(openssl):
    cases = [*answers.mixed_orders()[::3], *answers.small_order_cases()[::11]]
    verdicts = set()
    for key, signature, message in [*cases, (cases[0][0], cases[0][1] + b"!", cases[0][2])]:
        openssl.write(key=der(PUBLIC, ED25519, key), signature=signature, m=message)
        verdicts.add(openssl.same("pkeyutl -verify -rawin -pubin -inkey key -sigfile signature -in m") is None)
    assert (verdicts, openssl.witnessed()) == ({True, False}, {"verify"})


@on(NEWEST)
def test_the_variants_and_what_falls_to_the_default_provider(openssl):
    openssl.write(seed=der(SECRET, ED25519, SEED), m=bytes(64))
    signed = 0
    for instance in ("Ed25519", "Ed25519ctx", "Ed25519ph"):
        for context in ("", "-pkeyopt context-string:foo"):
            options = f"-rawin -inkey seed -in m -pkeyopt instance:{instance} {context}"
            if signature := openssl.same(f"pkeyutl -sign {options}"):
                openssl.write(signature=signature)
                signed += bool(openssl.same(f"pkeyutl -verify -sigfile signature {options}"))
    assert signed == 4
    assert openssl.run(openssl.ours, "pkeyutl -sign -rawin -inkey seed -in m -pkeyopt instance:Ed448").returncode
    openssl.write(key=openssl.same(f"genpkey -algorithm x25519 -pkeyopt hexdhkem-ikm:{SEED.hex()}"))
    assert openssl.same(f"pkeyutl -encap -inkey key -kemop DHKEM -pkeyopt hexikme:{SEED.hex()} -secret shared")


@pytest.mark.parametrize("owner", ["default", "pace25519"])
def test_it_never_signs_with_a_public_half_that_it_was_handed(openssl, owner, tmp_path):
    subprocess.run(["cc", HERE / "wrong_half.c", "-lcrypto", "-o", tmp_path / "program"], check=True)
    printed = subprocess.check_output([tmp_path / "program", f"provider={owner}"], env=openssl.ours, text=True)
    assert printed == f"0 {reference.sign(bytes(32), b'').hex()}"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as placeholder:
        return placeholder.getsockname()[1]


@contextlib.contextmanager
def serving(command, port, **options):
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, **options) as server:
        try:
            deadline = time.monotonic() + TIMEOUT
            while True:
                assert server.poll() is None
                assert time.monotonic() < deadline
                with contextlib.suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.05)
            yield
        finally:
            server.terminate()


def s_server(openssl, environment, port, options=""):
    command = f"s_server -accept 127.0.0.1:{port} -www -cert cert.pem -key key.pem {options}"
    return serving([openssl.program, *command.split()], port, cwd=openssl.folder, env=environment)


def fetch(openssl, environment, port, options=""):
    words = f"s_client -connect 127.0.0.1:{port} -CAfile cert.pem -verify_return_error -ign_eof {options}"
    done = openssl.run(environment, words, b"GET / HTTP/1.0\r\n\r\n")
    assert b" 200 " in done.stdout, done.stderr.decode()


@pytest.mark.parametrize(
    ("openssl", "options"),
    [
        *((which, f"{version} -groups X25519") for which in (SYSTEM, NEWEST) for version in ("-tls1_2", "-tls1_3")),
        (NEWEST, "-groups X25519MLKEM768"),
    ],
    indirect=["openssl"],
)
def test_openssl_as_a_server_and_as_a_client(openssl, options):
    openssl.make_certificate()
    for server, client, job in ((openssl.ours, openssl.plain, "sign"), (openssl.plain, openssl.ours, "verify")):
        with s_server(openssl, server, port := free_port(), options):
            fetch(openssl, client, port, options)
        assert openssl.witnessed() == {job, "x25519"}


PYTHON_CLIENT = """
import socket, ssl, sys
plain = socket.create_connection(("127.0.0.1", int(sys.argv[1])))
print(ssl.create_default_context(cafile="cert.pem").wrap_socket(plain, server_hostname="localhost").version())
"""


@on(SYSTEM, WITH_CLIENTS)
def test_pythons_ssl(openssl):
    python = f"{openssl.folder_of_programs}python3"
    openssl.make_certificate()
    with s_server(openssl, openssl.plain, port := free_port()):
        version = subprocess.check_output(
            [python, "-c", PYTHON_CLIENT, str(port)], cwd=openssl.folder, env=openssl.ours
        )
    assert (version, openssl.witnessed()) == (b"TLSv1.3\n", {"verify", "x25519"})


NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr; env WITNESS; user root root; events {}
http {
  access_log off;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  server {
    listen 127.0.0.1:PORT ssl; ssl_protocols TLSv1.3; ssl_certificate cert.pem; ssl_certificate_key key.pem;
    return 200;
  }
}
"""


@on(SYSTEM, WITH_CLIENTS)
def test_nginx(openssl, need, tmp_path):
    need(nginx := f"{openssl.folder_of_programs}nginx")
    openssl.make_certificate()
    openssl.write(conf=NGINX.replace("PORT", str(port := free_port())).encode())
    with serving([nginx, "-p", tmp_path, "-c", tmp_path / "conf", "-e", "stderr"], port, env=openssl.ours):
        fetch(openssl, openssl.plain, port)
    assert openssl.witnessed() == {"sign", "x25519"}
