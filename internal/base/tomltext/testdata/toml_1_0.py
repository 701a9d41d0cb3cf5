"""Reads base64 texts, one a line, and prints for each why it is not TOML 1.0, or an empty line."""

import base64
import sys

import tomllib

for line in sys.stdin:
    try:
        tomllib.loads(base64.b64decode(line).decode())
        print()
    except tomllib.TOMLDecodeError as error:
        print(ascii(error))
