"""Which files of a folder or an archive may hold posts. No other is opened."""

import mimetypes
import os
import re
import tarfile
import zipfile
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import IO

from mbsum.core.errors import InputError
from mbsum.core.limits import check_unpacked
from mbsum.plugin.source import ZIP_MAGIC, NoPostsError, Source, suffix_of

_X_POSTS = re.compile(r"(community-)?tweets?(-part\d+)?\.js")
_X_PRIVATE = re.compile(r"account\.js|direct-messages.*\.js|manifest\.js")
_COMPANIONS = ("account.js", "note-tweet.js", "actor.json")
_JUDGEMENTS = ("labels.csv", "episodes.csv", "pyramid.json", "references")
_DOCUMENTS = ".md .rst .pdf .doc .docx .pptx .htm .html .css .py .r .sh .ipynb .toml .yaml .yml"
_OWN_OUTPUT = re.compile(
    r"""
      \{\n\ \ "format":\ \d+,\n\ \ "(entries|settings)":               # JSON
    | (group,)?number,id,text,time,author,reposted_by,url,episode,      # CSV
    | id,episode(,group)?\n                                             # assignments
    | file,record,id,outcome,reason\n                                   # inspected records
    | <\?xml.*\n<feed.*\n\ \ <generator>mbsum<                        # Atom
    | .+\n\n[\d,]+\ posts?\ ·\ up\ to\s     # groups, in prose
    | (.+\n\n)?                                                         # Markdown, or else text
      [\d,]+\ of\ [\d,]+\ posts?(\ ·\ .*)?\n\n(.*\n)+?(\ \ |>\ )—\s
    """,
    re.VERBOSE,
)
_HEAD_CHARACTERS = 8192


def files_in(path: Path) -> list[Path]:
    """A folder stands for the files below it that may hold posts."""
    if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on an overlong name)
        return [path]
    names = [file.relative_to(path).as_posix() for file in path.rglob("*") if file.is_file()]
    chosen = [path / name for name in _candidates(names) if not _is_own_output(path / name)]
    if not chosen:
        raise NoPostsError(f"{path} holds no file of posts. Name the files.")
    return chosen


def _is_own_output(file: Path) -> bool:
    """A summary saved beside its posts would come back as more posts."""
    try:
        with file.open(encoding="utf-8-sig", errors="replace") as stream:
            return bool(_OWN_OUTPUT.match(stream.read(_HEAD_CHARACTERS)))
    except OSError:
        return False  # Its reader will say what is wrong.


def _candidates(names: Iterable[str]) -> list[str]:
    files = {PurePosixPath(name): name for name in names}
    visible = [f for f in files if not any(p.startswith((".", "__MACOSX", "~$")) for p in f.parts)]
    topics = {file.parent for file in visible if file.name.startswith("posts.")}
    # The rest of an account's export is private, or is other people's posts that it liked.
    exports = {
        file.parent.parent if file.parent.name == "data" else file.parent
        for file in visible
        if _X_PRIVATE.fullmatch(file.name) or file.name in ("actor.json", "outbox.json")
    }

    def may_hold_posts(file: PurePosixPath) -> bool:
        if _X_POSTS.fullmatch(file.name) or file.name == "outbox.json":
            return True
        is_judgement = any(
            part.name in _JUDGEMENTS and part.parent in topics for part in (file, file.parent)
        )
        kind = mimetypes.guess_type(file.name)[0] or ""
        return not (
            is_judgement
            or kind.startswith(("image/", "video/", "audio/", "font/"))
            or suffix_of(file.name) in _DOCUMENTS.split()
            or file.stem.lower() in ("readme", "license", "licence")
            or any(_belongs(file.relative_to(root)) for root in exports if root in file.parents)
        )

    return sorted(files[file] for file in visible if may_hold_posts(file))


def _belongs(inside: PurePosixPath) -> bool:
    """Whether a file in an export's folder came with it, and was not put there by the user."""
    return (
        inside.suffix == ".js"
        or inside.parts[0] in ("assets", "media_attachments")
        or inside.name in ("actor.json", "likes.json", "bookmarks.json")
    )


def unpack(source: Source, folder: Path) -> None:
    """Extract the members of a zip or tar file that may hold posts, and those they refer to."""
    with source.open_packed() as stream:
        packed = stream.seek(0, os.SEEK_END)
        stream.seek(0)
        try:
            (_unzip if source.magic.startswith(ZIP_MAGIC) else _untar)(stream, packed, folder)
        except InputError:
            raise
        except Exception as error:  # Each kind of archive and compression has errors of its own.
            cause = str(error).partition("\n")[0].rstrip(":")
            raise InputError(f"Cannot unpack it: {cause}. Unpack it yourself.") from None


def _unzip(stream: IO[bytes], packed: int, folder: Path) -> None:
    with zipfile.ZipFile(stream) as archive:
        sizes = {item.filename: item.file_size for item in archive.infolist() if not item.is_dir()}
        archive.extractall(folder, _needed(sizes, packed))


def _untar(stream: IO[bytes], packed: int, folder: Path) -> None:
    with tarfile.open(fileobj=stream) as archive:
        members = {}
        for member in archive:
            # Listing a member means unpacking all that comes before it.
            check_unpacked(member.offset_data + member.size, packed)
            if member.isfile():
                members[member.name] = member
        needed = _needed({name: member.size for name, member in members.items()}, packed)
        archive.extractall(folder, [members[name] for name in needed], filter="data")


def _needed(sizes: dict[str, int], packed: int) -> list[str]:
    if not (names := _candidates(sizes)):
        raise NoPostsError("The archive holds no file of posts. Unpack it and name the files.")
    names += [name for name in sizes if PurePosixPath(name).name in _COMPANIONS]
    check_unpacked(sum(sizes[name] for name in names), packed)
    return names
