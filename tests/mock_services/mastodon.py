"""Mastodon's timelines, search and statuses, after its API documentation and its source."""

import html
import math
import re
from datetime import UTC, datetime, timedelta
from itertools import count

from mock_services.server import Answer, MockServer, stamp

NOT_FOUND = Answer({"error": "Record not found"}, 404)
NEEDS_A_USER = Answer({"error": "This method requires an authenticated user"}, 401)


class MockMastodon(MockServer):
    name = "mastodon"
    TOKEN = "Zm9nLWhvcm4tb24tdGhlLXF1YXk"

    def __init__(self):
        super().__init__()
        self.statuses = {}
        self.version = "4.5.0"
        self.tag_access = "public"
        self.has_time_in_ids = True
        self.link_host = self.url
        self.muted = set()
        """The authors whom the signed-in user mutes."""
        self.pages_left = math.inf
        """Of the separate limit on requests with a max_id."""
        self._sequence = count(1)

    @property
    def environment(self):
        return {"MASTODON_ACCESS_TOKEN": self.TOKEN, "MASTODON_SERVER": self.url}

    def post(self, text, time=None, author="ana", reply_to=None, arrived=None, **fields):
        """Its id. ``fields`` go into the status."""
        time = time or datetime.now(UTC)
        milliseconds = int((arrived or time).timestamp() * 1000) if self.has_time_in_ids else 1
        with self.lock:
            id = str((milliseconds << 16) + next(self._sequence))
            if reply_to:
                self.statuses[reply_to]["replies_count"] += 1
            self.statuses[id] = {
                "id": id,
                "uri": f"https://harbour.example/users/{author}/statuses/{id}",
                "url": f"https://harbour.example/@{author}/{id}",
                "created_at": stamp(time),
                "visibility": "public",
                "spoiler_text": "",
                "content": f"<p>{html.escape(text)}</p>",
                "tags": [{"name": tag.lower()} for tag in re.findall(r"#(\w+)", text)],
                "in_reply_to_id": reply_to,
                **dict.fromkeys(["edited_at", "language", "reblog"]),
                **dict.fromkeys(["replies_count", "reblogs_count", "favourites_count"], 0),
                "account": {
                    "id": str(int.from_bytes(author.encode())),
                    "username": author,
                    "acct": author,
                    "url": f"https://harbour.example/@{author}",
                    "followers_count": 5,
                    "indexable": True,
                },
                **fields,
            }
        return id

    def repost(self, id, by):
        self.post("", author=by, reblog=self.statuses[id])

    def edit(self, id, text):
        with self.lock:
            self.statuses[id] |= {
                "content": f"<p>{text}</p>",
                "edited_at": stamp(datetime.now(UTC)),
            }

    def delete(self, id):
        with self.lock:
            del self.statuses[id]

    def opt_out(self, author):
        with self.lock:
            for status in self.statuses.values():
                if status["account"]["acct"] == author:
                    status["account"]["indexable"] = False

    def limit_headers(self, seconds):
        return {
            "X-RateLimit-Limit": "300",
            "X-RateLimit-Remaining": "0",
            "X-RateLimit-Reset": lambda: stamp(datetime.now(UTC) + timedelta(seconds=seconds)),
        }

    @staticmethod
    def id_of(record):
        return record.get("id")

    def answer(self, request):
        if request.token not in (None, self.TOKEN):
            return Answer({"error": "The access token is invalid"}, 401)
        if "max_id" not in request.params:
            return self._routed(request)
        self.pages_left -= 1
        answer = self._routed(request) if self.pages_left >= 0 else Answer({"error": "Wait"}, 429)
        spent = self.limit_headers(900) if self.pages_left <= 0 else {}
        return Answer(answer.body, answer.status, answer.headers | spent)

    def _routed(self, request):
        match request.path.strip("/").split("/")[1:]:
            case [_, "instance"]:
                access = {"hashtag_feeds": dict.fromkeys(["local", "remote"], self.tag_access)}
                configuration = {"timelines_access": access} if self.version >= "4.5" else {}
                versions = {"version": self.version, "api_versions": {"mastodon": 7}}
                return Answer({**versions, "configuration": configuration})
            case ["v1", "timelines", "tag", tag]:
                return self._tag(request, tag)
            case ["v2", "search"]:
                return self._search(request)
            case ["v1", "accounts", "lookup"]:
                accounts = (status["account"] for status in self.statuses.values())
                named = (Answer(one) for one in accounts if one["acct"] == request.param("acct"))
                return next(named, NOT_FOUND)
            case ["v1", "accounts", id, "statuses"]:
                own = [status for status in self._visible(request) if status["account"]["id"] == id]
                if request.param("exclude_reblogs") in ("true", "1"):
                    own = [status for status in own if not status["reblog"]]
                return self._page(request, own)
            case ["v1", "statuses"] if self.version >= "4.3":
                if len(ids := request.params["id[]"]) > 20:
                    return Answer({"error": "Mastodon::ValidationError"}, 422)
                found = (status for status in self._visible(request) if status["id"] in ids)
                return Answer(self._unmuted(request, found))
            case ["v1", "statuses", id, *context] if id in self.statuses:
                visible = {status["id"]: status for status in self._visible(request)}
                if id in visible:
                    return Answer(self._context(request, id, visible) if context else visible[id])
        return NOT_FOUND

    def _visible(self, request):
        """Newest first."""
        found = sorted(self.statuses.values(), key=lambda status: -int(status["id"]))
        if request.token:
            return [{**status, "bookmarked": True, "favourited": False} for status in found]
        return [status for status in found if status["visibility"] in ("public", "unlisted")]

    def _unmuted(self, request, statuses):
        return [s for s in statuses if not (request.token and s["account"]["acct"] in self.muted)]

    def _tag(self, request, tag):
        if self.tag_access == "disabled" or not (request.token or self.tag_access == "public"):
            return Answer([]) if self.version >= "4.5" else NEEDS_A_USER
        some, every, none = (
            {name.lower() for name in request.params.get(f"{mode}[]", [])}
            for mode in ("any", "all", "none")
        )
        known = {one["name"] for status in self.statuses.values() for one in status["tags"]}
        if tag.lower() not in known:
            return Answer([])
        every &= known

        def matches(status):
            tags = {one["name"] for one in status["tags"]}
            is_public = status["visibility"] == "public"
            return is_public and tags & {tag.lower(), *some} and every <= tags and not none & tags

        return self._page(request, self._unmuted(request, filter(matches, self._visible(request))))

    def _page(self, request, statuses):
        if max_id := request.param("max_id"):
            statuses = [status for status in statuses if int(status["id"]) < int(max_id)]
        page = list(statuses)[: min(int(request.param("limit", 20)), 40)]
        if not page:
            return Answer([])
        address = f"{self.link_host}{request.path}"
        links = (
            f'<{address}?max_id={page[-1]["id"]}>; rel="next", '
            f'<{address}?min_id={page[0]["id"]}>; rel="prev"'
        )
        return Answer(page, headers={"Link": links})

    def _search(self, request):
        if "offset" in request.params and not request.token:
            return NEEDS_A_USER
        words = request.param("q").lower().split()
        found = self._visible(request) if request.token else []
        if "in:public" in words:
            words.remove("in:public")
            found = [s for s in found if s["visibility"] == "public" and s["account"]["indexable"]]
        found = [s for s in found if all(word in s["content"].lower() for word in words)]
        if (max_id := request.param("max_id")) and self.has_time_in_ids:
            # The server turns the id into "before:" a whole second.
            before = stamp(datetime.fromtimestamp((int(max_id) >> 16) // 1000, UTC))
            found = [status for status in found if status["created_at"] < before]
        elif max_id:
            found = [status for status in found if int(status["id"]) < int(max_id)]
        page = found[int(request.param("offset", 0)) :][: min(int(request.param("limit", 20)), 40)]
        return Answer({"accounts": [], "statuses": self._unmuted(request, page), "hashtags": []})

    def _context(self, request, id, visible):
        most_above, most_below, deepest = (4096, 4096, 4096) if request.token else (40, 60, 20)

        def below(parent, depth):
            for status in reversed(visible.values()):
                if depth and status["in_reply_to_id"] == parent:
                    yield status
                    yield from below(status["id"], depth - 1)

        ancestors, status = [], visible[id]
        while len(ancestors) < most_above and (status := visible.get(status["in_reply_to_id"])):
            ancestors.insert(0, status)
        return {"ancestors": ancestors, "descendants": list(below(id, deepest))[:most_below]}
