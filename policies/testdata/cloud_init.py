"""Reads base64 user data, one a line, and prints for each the faults that cloud-init's own parser meets. It runs nothing."""

import base64
import json
import logging
import subprocess
import sys

from cloudinit import handlers, helpers, safeyaml, user_data, util

logging.disable(logging.CRITICAL)
HANDLED = {*handlers.INCLUSION_TYPES_MAP.values(), "application/node.eks.aws"}


def script_faults(payload):
    text = util.dos2unix(util.decode_binary(payload))
    written = text.encode("utf-8")
    if not written.startswith(b"#!"):
        yield "no #! at byte 0"
    first = text.lstrip().split("\n")[0]
    if first.startswith("#!") and "\\" in first:
        yield "no such interpreter"
    if not first.startswith("#!") or "sh" in first:
        checked = subprocess.run(["bash", "-n"], input=written.split(b"\nexit 0\n")[0], capture_output=True, check=False)
        if checked.returncode:
            yield "bash -n fails"


def config_faults(payload):
    config = safeyaml.load(payload) or {}
    if not isinstance(config, dict):
        yield "not a mapping"
        return
    for key in ("runcmd", "bootcmd"):
        util.shellify(config.get(key) or [])
    for entry in config.get("write_files") or []:
        if not entry.get("path") or not isinstance(entry.get("content", ""), (str, bytes)):
            yield "a file cannot be written"


def faults(data):
    message = user_data.UserDataProcessor(helpers.Paths({})).process(data)
    parts = []
    handlers.walk(message, lambda _, name, payload, headers: parts.append((headers["Content-Type"], payload)), None)
    if not parts:
        yield "no part"
    for content_type, payload in parts:
        content_type = content_type.split(";")[0]
        if content_type not in HANDLED:
            yield "skipped"
        elif content_type.startswith("text/x-shellscript"):
            yield from script_faults(payload)
        elif content_type == "text/cloud-config":
            yield from config_faults(payload)


# An #include would be fetched.
user_data.UserDataProcessor._do_include = lambda *_: None

for line in sys.stdin:
    try:
        found = list(faults(base64.b64decode(line)))
    except Exception as error:  # cloud-init logs it, and gives up on the part
        found = [type(error).__name__]
    print(json.dumps(found))
