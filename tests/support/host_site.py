"""A requester's own site: it serves the pages that it is given and keeps what forms send it."""

import mimetypes

from aiohttp import web

from tests.support.loopback import LoopbackServer, wait_until

_THANKS = "<!doctype html><title>Thanks</title><h1>Host says thanks</h1>"


class HostSite(LoopbackServer):
    def __init__(self):
        self.posts = []
        self._files = {}

    def serve(self, path, text, headers=None):
        self._files[path] = (text, headers)
        return self.url + path

    def serve_page(self, body, *, path="/page.html", headers=None):
        head = (
            '<!doctype html><html lang="en"><meta charset="utf-8"><title>Task</title>'
            '<meta name="viewport" content="width=device-width">'
        )
        return self.serve(path, f"{head}<body><main><h1>Task</h1>{body}</main>", headers)

    def only_post(self):
        (post,) = wait_until(lambda: self.posts)
        return post

    async def handle(self, request):
        if request.method == "POST":
            if request.path == "/refuse":
                return web.Response(status=422)
            self.posts.append(dict(await request.post()))
            return web.Response(text=_THANKS, content_type="text/html")
        if request.path not in self._files:
            return web.Response(status=204)
        text, headers = self._files[request.path]
        kind, _ = mimetypes.guess_type(request.path)
        return web.Response(text=text, content_type=kind, headers=headers)
