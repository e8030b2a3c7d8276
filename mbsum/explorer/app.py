"""The routes. Each answers with its result, or with 202 and what is being done to get it."""

import mimetypes
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

import msgspec
from flask import Blueprint, Flask, Response, request

from mbsum.core.errors import MbsumError, OptionError
from mbsum.explorer.fragments import Fragments
from mbsum.explorer.guard import guard
from mbsum.explorer.jobs import Jobs, Pending
from mbsum.explorer.journal import Changes
from mbsum.explorer.listings import Listing
from mbsum.explorer.session import Session
from mbsum.explorer.streams import View

_Asked = TypeVar("_Asked")
_LONGEST_QUERY = 500


@dataclass(frozen=True)
class _Edit:
    action: Literal["pin", "drop", "forget", "swap", "retitle", "undo"]
    id: str = ""
    instead_of: str = ""
    title: str = ""


@dataclass(frozen=True)
class _Paging:
    offset: int = 0
    swap: str | None = None


def create_app(session: Session, token: str, port: int) -> Flask:
    # Windows may know .js as plain text, which no browser runs as a module.
    mimetypes.add_type("text/javascript", ".js")
    app = Flask(__name__, static_url_path=f"/{token}/static")
    guard(app, token, port)
    app.register_blueprint(_routes(session), url_prefix=f"/{token}")
    app.register_error_handler(Pending, lambda pending: _plain(str(pending), 202))
    app.register_error_handler(MbsumError, lambda error: _plain(str(error), 400))
    return app


def _routes(session: Session) -> Blueprint:
    routes, fragments = Blueprint("explorer", __name__), Fragments(session)
    # Two queues, so that a search or a list of posts never waits for a summary.
    quick, slow = Jobs(kept=16), Jobs(kept=16)

    @routes.get("/")
    def frame() -> str:
        return fragments.frame()

    @routes.get("/preview")
    def preview() -> str:
        view = _view()
        return quick.result(("preview", view), lambda: fragments.preview(view))

    @routes.get("/summary")
    def summary() -> str:
        view, changes = _view(), session.journal.changes
        return slow.result(("summary", view, changes), lambda: fragments.summary(view, changes))

    @routes.get("/export/<format>")
    def export(format: str) -> Response:
        view, changes = _view(), session.journal.changes
        key = ("export", view, changes, format)
        return _plain(slow.result(key, lambda: session.exported(view, changes).render(format)))

    @routes.get("/posts")
    def posts() -> str:
        view, listing, paging = _view(), _asked(Listing), _asked(_Paging)
        selected = quick.result(("selected", view), lambda: session.selected(view))
        analysis = selected.analysis
        if analysis is None and listing.needs_analysis:
            analysis = slow.result(("analysis", view), lambda: session.analysis(view))
        found = quick.result((view, listing), lambda: listing.rows(selected.stream, analysis))
        return fragments.posts(selected, listing, *found, max(paging.offset, 0), paging.swap)

    @routes.get("/edits")
    def edits() -> str:
        return fragments.edits(_view())

    @routes.post("/edits")
    def edit() -> Response:
        asked = _converted(request.get_json(), _Edit)
        if asked.action == "undo":
            session.journal.undo()
        else:
            session.edit(lambda changes: _edited(changes, asked, session))
        return Response(status=204)

    return routes


def _edited(changes: Changes, edit: _Edit, session: Session) -> Changes:
    stream = session.collection.stream(_view().group)

    def real(shown_id: str) -> str:
        return str(stream.real["id"][stream.row_of(shown_id)])

    match edit.action:
        case "pin":
            return changes.pinning(real(edit.id))
        case "drop":
            return changes.dropping(real(edit.id))
        case "swap":
            return changes.dropping(real(edit.instead_of)).pinning(real(edit.id))
        case "forget":
            return changes.without(real(edit.id))
    return replace(changes, title=session.config.updated({"title": edit.title}).title)


def _view() -> View:
    view = _asked(View)
    if len(view.query) > _LONGEST_QUERY:
        raise OptionError(f"A search can have up to {_LONGEST_QUERY} characters. Shorten it.")
    return replace(view, query=view.query.strip())


def _asked(kind: type[_Asked]) -> _Asked:
    return _converted(request.args.to_dict(), kind)


def _converted(given: object, kind: type[_Asked]) -> _Asked:
    try:
        return msgspec.convert(given, kind, strict=False)
    except msgspec.ValidationError as error:
        raise OptionError(f"Cannot read the request: {error}. Reload the page.") from None


def _plain(text: str, status: int = 200) -> Response:
    return Response(text, status, mimetype="text/plain")
