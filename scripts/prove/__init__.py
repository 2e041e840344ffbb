"""Proves the assembly from its object code. docs/checks.md says what that covers."""
