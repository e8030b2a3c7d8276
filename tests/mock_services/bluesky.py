"""Bluesky's read methods and sessions, after the app.bsky and com.atproto lexicons."""

import json
import time as clock
from datetime import UTC, datetime
from itertools import count

from mock_services.server import Answer, MockServer, stamp


def error(status, name, message):
    return Answer({"error": name, "message": message}, status)


class MockBluesky(MockServer):
    name = "bluesky"
    HANDLE, PASSWORD = "reader.test", "tide-wall-gull-pier"

    def __init__(self):
        super().__init__()
        self.views = {}
        self.cursor_cap = 10_000
        self.cap_status = None
        """How a cursor ends at the cap: with this status, or else by going missing."""
        self.anonymous_cursors = True
        self.obeys_dates = True
        self.thread_depth = 10
        self.tokens_given = []
        self.declarations = {}
        """By DID: whether the account asks not to be recommended."""
        self.blocks = {}
        """By DID: the block between that account and the signed-in user, as ``viewer`` has it."""
        self._access, self._refresh = set(), set()
        self._reposts = []
        self._keys = count(1)

    @property
    def environment(self):
        login = {"BLUESKY_HANDLE": self.HANDLE, "BLUESKY_APP_PASSWORD": self.PASSWORD}
        return {**login, "BLUESKY_SERVER": self.url}

    def post(self, text, time=None, author="ana", reply_to=None, **fields):
        """Its id. ``fields`` go into its view."""
        written = stamp(time or datetime.now(UTC))
        record = {"$type": "app.bsky.feed.post", "text": text, "createdAt": written}
        with self.lock:
            uri = f"at://did:plc:{author}/app.bsky.feed.post/3k{next(self._keys):011}"
            if reply_to:
                parent = self.views[reply_to]
                link = {"uri": reply_to, "cid": parent["cid"]}
                root = parent["record"].get("reply", {}).get("root", link)
                record["reply"] = {"root": root, "parent": link}
                parent["replyCount"] += 1
            self.views[uri] = {
                "uri": uri,
                "cid": f"bafy{uri[-11:]}",
                "author": {"did": f"did:plc:{author}", "handle": f"{author}.test", "labels": []},
                "record": record,
                **dict.fromkeys(["replyCount", "repostCount", "likeCount", "quoteCount"], 0),
                "indexedAt": written,
                "labels": [],
                **fields,
            }
        return uri

    def repost(self, id, by):
        self._reposts.append((f"{by}.test", id))

    def delete(self, id):
        with self.lock:
            del self.views[id]

    def opt_out(self, author):
        with self.lock:
            for view in self.views.values():
                if view["author"]["handle"] == f"{author}.test":
                    label = {"src": view["author"]["did"], "val": "!no-unauthenticated"}
                    view["author"]["labels"] = [label]

    def expire_tokens(self, refresh_too=False):
        self._access.clear()
        if refresh_too:
            self._refresh.clear()

    def limit_headers(self, seconds):
        return {
            "RateLimit-Limit": "3000",
            "RateLimit-Remaining": "0",
            "RateLimit-Reset": lambda: str(int(clock.time() + seconds)),
        }

    @staticmethod
    def id_of(record):
        return record.get("uri")

    def answer(self, request):
        method = request.path.removeprefix("/xrpc/")
        if method == "com.atproto.server.createSession":
            if json.loads(request.body) != {"identifier": self.HANDLE, "password": self.PASSWORD}:
                return error(401, "AuthenticationRequired", "Invalid identifier or password")
            return self._session()
        if method == "com.atproto.server.refreshSession":
            if request.token not in self._refresh:
                return error(400, "ExpiredToken", "Token has been revoked")
            self._refresh.remove(request.token)
            return self._session()
        if request.token and request.token not in self._access:
            return error(400, "ExpiredToken", "Token has expired")
        if (
            not 1 <= int(request.param("limit", 1)) <= 100
            or len(request.params.get("uris", "")) > 25
        ):
            return error(400, "InvalidRequest", "Too many")
        handler = {
            "app.bsky.feed.searchPosts": self._search,
            "app.bsky.feed.getAuthorFeed": self._author_feed,
            "app.bsky.feed.getPostThread": self._thread,
            "app.bsky.feed.getPosts": self._posts,
            "com.atproto.repo.getRecord": self._declaration,
        }.get(method)
        return handler(request) if handler else error(501, "MethodNotImplemented", method)

    def _session(self):
        access, refresh = (f"{kind}.jwt.{next(self._keys):06}" for kind in ("access", "refresh"))
        self._access.add(access)
        self._refresh.add(refresh)
        self.tokens_given += [access, refresh]
        account = {"did": "did:plc:reader", "handle": self.HANDLE}
        return Answer({"accessJwt": access, "refreshJwt": refresh, **account})

    def _shown(self, view, request):
        if not request.token:
            return view
        author = {"viewer": {"muted": False, "blockedBy": False}, **view["author"]}
        return {**view, "author": author, "viewer": {"bookmarked": True}}

    def _block(self, view, request):
        return request.token and self.blocks.get(view["author"]["did"])

    def _declaration(self, request):
        did, kind = request.param("repo"), "app.bsky.actor.contentVisibilityDeclaration"
        asked = request.param("collection"), request.param("rkey")
        if did not in self.declarations or asked != (kind, "self"):
            return error(400, "RecordNotFound", "Could not locate record")
        value = {"$type": kind, "hideFromAlgorithmicRecommendations": self.declarations[did]}
        return Answer({"uri": f"at://{did}/{kind}/self", "value": value})

    def _latest(self):
        return sorted(self.views.values(), key=_place, reverse=True)

    def _search(self, request):
        if request.param("cursor") and not (request.token or self.anonymous_cursors):
            return Answer(b"Request forbidden by administrative rules.", 403)
        words = request.param("q").lower().split()
        found = [v for v in self._latest() if all(w in v["record"]["text"].lower() for w in words)]
        if self.obeys_dates:
            since, until = request.param("since", ""), request.param("until", "A")
            found = [view for view in found if since <= _place(view)[0] < until]
        start = int(request.param("cursor", 0))
        end = start + int(request.param("limit", 25))
        if start >= self.cursor_cap:
            return Answer(b"Bad gateway", self.cap_status)
        page = {"posts": self._unblocked(found[start:end], request)}
        if end < len(found) and (end < self.cursor_cap or self.cap_status):
            page["cursor"] = str(end)
        return Answer(page)

    def _author_feed(self, request):
        actor = request.param("actor")
        reason = {"$type": "app.bsky.feed.defs#reasonRepost"}
        items = [
            {"post": self.views[id], "reason": reason} for by, id in self._reposts if by == actor
        ]
        own = (view for view in self._latest() if actor in view["author"].values())
        items += [{"post": self._shown(view, request)} for view in own]
        if not items:
            return error(400, "InvalidRequest", "Profile not found")
        start = int(request.param("cursor", 0))
        end = start + int(request.param("limit", 50))
        return Answer({"feed": items[start:end]} | ({"cursor": str(end)} if items[end:] else {}))

    def _thread(self, request):
        def below(uri, depth):
            node = {"post": self._shown(self.views[uri], request)}
            if depth:
                children = (id for id, view in self.views.items() if _parent(view) == uri)
                node["replies"] = [below(child, depth - 1) for child in children]
            return node

        def above(uri, height):
            if not (height and (parent := _parent(self.views[uri]))):
                return {}
            if parent not in self.views:
                return {"parent": {"uri": parent, "notFound": True}}
            return {"parent": below(parent, 0) | above(parent, height - 1)}

        if (uri := request.param("uri")) not in self.views:
            return error(400, "NotFound", f"Post not found: {uri}")
        if block := self._block(self.views[uri], request):
            author = {"did": self.views[uri]["author"]["did"], "viewer": block}
            return Answer({"thread": {"uri": uri, "blocked": True, "author": author}})
        depth = min(int(request.param("depth", 6)), self.thread_depth)
        height = int(request.param("parentHeight", 80))
        return Answer({"thread": below(uri, depth) | above(uri, height)})

    def _posts(self, request):
        views = filter(None, map(self.views.get, request.params["uris"]))
        return Answer({"posts": self._unblocked(views, request)})

    def _unblocked(self, views, request):
        return [self._shown(view, request) for view in views if not self._block(view, request)]


def _place(view):
    return min(view["record"]["createdAt"], view["indexedAt"]), view["uri"]


def _parent(view):
    return view["record"].get("reply", {}).get("parent", {}).get("uri")
