"""Reads base64 user data, one a line, and prints for each the faults that cloud-init meets.

It only parses: nothing is run or written.
"""

import base64
import logging
import re
import subprocess
import sys

import yaml
from cloudinit import handlers, helpers, safeyaml, user_data, util
from cloudinit.config import cc_write_files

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
        # bash -n runs nothing, so it neither stops where the script would nor takes up its options.
        reached = re.split(rb"\n(?:exit 0|exec \w.*)\n", written)[0]
        options = ["-O", "extglob"] if b"\nshopt -s extglob" in reached else []
        checked = subprocess.run(["bash", *options, "-n"], input=reached, capture_output=True, check=False)
        if checked.returncode:
            yield "bash -n fails"


def loses_a_list(payload):
    """PyYAML keeps only the last value of a repeated key, without a word."""
    lists = {}
    for key, value in yaml.compose(payload, yaml.SafeLoader).value:
        if key.value in lists and lists.pop(key.value) != yaml.serialize(value):
            return True
        if isinstance(value, yaml.SequenceNode) and value.value:
            lists[key.value] = yaml.serialize(value)
    return False


def file_faults(entry):
    if not entry.get("path") or not isinstance(entry["path"], str):
        yield "a file has no path"
    steps = cc_write_files.canonicalize_extraction(entry.get("encoding"))
    util.encode_text(cc_write_files.extract_contents(entry.get("content", ""), steps))


def config_faults(payload):
    config = safeyaml.load(payload)
    if config is None:
        return
    if not isinstance(config, dict):
        yield "not a mapping"
        return
    if loses_a_list(payload):
        yield "a repeated key loses a list"
    for key in ("runcmd", "bootcmd"):
        util.shellify(config.get(key) or [])
    for entry in config.get("write_files") or []:
        yield from file_faults(entry)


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
        found = [f"{type(error).__name__}: {error}"]
    print(ascii(found) if found else "")
