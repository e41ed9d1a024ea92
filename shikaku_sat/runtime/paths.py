"""Paths in files that people publish. A path can name a person, a client or a project."""

import re
from zlib import crc32

# The folders of a path that starts from a root, a drive or a home. Within quotes they may have spaces.
_FOLDERS = re.compile(
    r"""(?<=["'])(?:[A-Za-z]:|~)?[/\\](?:[^"'/\\]++[/\\])++|(?<![^\s=])(?:[A-Za-z]:|~)?[/\\](?:[^\s/\\]++[/\\])++"""
)


def folder_tag(folder: str) -> str:
    """Enough to tell a few folders apart, and too little to work out a name from."""
    plain = folder.replace("\\", "/").rstrip("/")
    return f"{crc32(plain.encode(errors='replace')) & 0xFFFF:04x}"


def without_folders(text: str) -> str:
    """`/home/me/bin/kissat -q` becomes `@1f3a/kissat -q`."""
    return _FOLDERS.sub(lambda folders: f"@{folder_tag(folders[0])}/", text)
