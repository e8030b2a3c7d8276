"""Records of any service that are about posts, or about the connection, and are no posts."""

from functools import lru_cache

from mbsum.inputs.columns.names import plain
from mbsum.inputs.formats.mapping import notice
from mbsum.inputs.formats.paths import Record

SHAPES = (
    notice("deletes", "deletion notice", deletes="deletes"),
    # The formats' own notices are put in this form.
    notice(
        "ruled_post | ruled_account",
        "deletion notice",
        deletes="ruled_post",
        closes="ruled_account",
        verdict="verdict",
        matter="matter",
        ruled_at="at",
    ),
)

_SIGNS = frozenset(
    [
        "error",
        "errors",
        "errorcode",
        "errordescription",
        "errormessage",
        "code",
        "statuscode",
        "detail",
        "ok",
        "success",
        "level",
        "warning",
        "retryafter",
    ]
)
_COMPANY = frozenset(
    [
        "message",
        "msg",
        "status",
        "title",
        "type",
        "reason",
        "description",
        "name",
        "info",
        "timestamp",
        "time",
        "path",
        "requestid",
        "documentationurl",
        "url",
        "data",
        "result",
        "parameters",
        "instance",
    ]
)
_FAILURES = frozenset(["error", "fail", "failed", *map(str, range(400, 600))])


def is_error(record: Record, amid_posts: bool) -> bool:
    """``amid_posts`` says that the file holds a known format, so that a bare message is one."""
    if record.get("error") and "id" not in record:
        return True
    keys = _notice_keys(tuple(record))
    if not keys:
        return False
    return amid_posts or bool(keys & _SIGNS) or str(record.get("status")) in _FAILURES


@lru_cache(1024)
def _notice_keys(keys: tuple[str, ...]) -> frozenset[str]:
    """Empty if any of them is a key that no notice has."""
    names = frozenset(plain(str(key)) for key in keys)
    return names if names <= _SIGNS | _COMPANY else frozenset()
