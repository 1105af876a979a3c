"""The server of the page. It answers only this machine, and only those who know its address."""

import hmac
import json
import os
import queue
import re
import secrets
import socketserver
import sys
import threading
import webbrowser
from concurrent.futures import Future
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Any

import msgspec

from battleboardz.core.errors import InputError
from battleboardz.core.faults import describe, trace_of
from battleboardz.playing.browser.app import WAYS_OUT, BrowserApp, Data, Request
from battleboardz.reports.html.templates import render

HOST = "127.0.0.1"
LONGEST_REQUEST = 16_384  # bytes
PATIENCE = 10  # seconds for a request to arrive
SCRIPTS = ("board.js", "play_link.js", "play_board.js", "play_set_up.js", "play_game.js", "play.js")
PAGE_POLICY = re.compile(r'http-equiv="Content-Security-Policy" content="([^"]*)"')
NO_FRAMES = "frame-ancestors 'none'; base-uri 'none'; form-action 'none'"

Reply = tuple[HTTPStatus, Data]


class PlayServer(socketserver.ThreadingTCPServer):
    """Threads take the requests, and the thread that calls `run` obeys them one at a time."""

    daemon_threads = True
    allow_reuse_address = sys.platform != "win32"  # where it would let others take the port

    def __init__(self, app: BrowserApp, port: int) -> None:
        try:
            super().__init__((HOST, port), RequestHandler)
        except OSError as error:
            raise InputError(
                f"Cannot listen on port {port}: {error.strerror}. Leave out --port for a free one."
            ) from None
        self.app = app
        self.token = secrets.token_urlsafe(24)
        port = self.server_address[1]
        self.hosts = [f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")]
        self.address = f"http://{self.hosts[0]}/{self.token}/"
        self.page = render("play", SCRIPTS, title=app.title, stamp="")
        self._requests: queue.SimpleQueue[tuple[Request, Future[Reply]]] = queue.SimpleQueue()
        self._has_said_goodbye = threading.Event()

    def run(self) -> None:
        """Serve until the page exits the game, or Ctrl-C is pressed."""
        threading.Thread(target=self.serve_forever, args=(0.1,), daemon=True).start()
        try:
            while not self.app.is_closed:
                try:
                    request, reply = self._requests.get(timeout=0.5)  # Windows hears Ctrl-C between
                except queue.Empty:
                    continue
                reply.set_result(self._reply(request))
            self._has_said_goodbye.wait(2)
        finally:
            self.shutdown()

    def submit(self, request: Request) -> Reply:
        """Wait for the reply. A way out does not wait for a bot that is thinking."""
        if request.do in WAYS_OUT:
            if request.version != self.app.screen["version"]:
                return HTTPStatus.CONFLICT, self.app.screen
            self.app.interrupt()
        reply: Future[Reply] = Future()
        self._requests.put((request, reply))
        return reply.result()

    def note_reply_sent(self) -> None:
        if self.app.is_closed:
            self._has_said_goodbye.set()

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A page that is closed or reloaded drops its connections, which is no error."""
        if not isinstance(sys.exception(), OSError):
            super().handle_error(request, client_address)

    def _reply(self, request: Request) -> Reply:
        """A request that is sent twice finds the version changed by its first arrival."""
        if request.version != self.app.screen["version"] and request.do not in WAYS_OUT:
            return HTTPStatus.CONFLICT, self.app.screen
        try:
            return HTTPStatus.OK, self.app.answer(request)
        except InputError as error:
            return HTTPStatus.UNPROCESSABLE_ENTITY, {"error": str(error)}
        except Exception as error:
            print(trace_of(error, whole_if_ours=True), file=sys.stderr)
            words = f"The game raised {type(error).__name__}. Its terminal says more."
            return HTTPStatus.INTERNAL_SERVER_ERROR, {"error": words}


class RequestHandler(BaseHTTPRequestHandler):
    """This checks who is asking, and passes on only a small and well-formed request."""

    server: PlayServer
    timeout = PATIENCE
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        app, place = self.server.app, self._place()
        if place == "":
            self._send_page(self.server.page)
        elif place == "screen":
            self._send_data(HTTPStatus.OK, app.screen)
        elif place == "replay" and app.last_replay is not None and app.last_replay.is_file():
            self._send_page(app.last_replay.read_text(encoding="utf-8"))
        elif place is not None:
            self._refuse(HTTPStatus.NOT_FOUND, "There is no such page.")

    def do_POST(self) -> None:
        if (place := self._place()) is None:
            return
        length = self.headers.get("Content-Length", "")
        if place != "request":
            self._refuse(HTTPStatus.NOT_FOUND, "There is no such page.")
        elif self.headers.get_content_type() != "application/json":
            self._refuse(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "A request is JSON.")
        elif not re.fullmatch("[0-9]{1,20}", length):
            self._refuse(HTTPStatus.LENGTH_REQUIRED, "A request needs its Content-Length.")
        elif int(length) > LONGEST_REQUEST:
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "The request is too long.")
        else:
            try:
                request = msgspec.json.decode(self.rfile.read(int(length)), type=Request)
            except (ValueError, RecursionError) as error:
                self._refuse(HTTPStatus.BAD_REQUEST, f"The request is malformed: {describe(error)}")
                return
            self._send_data(*self.server.submit(request))
            self.server.note_reply_sent()

    def log_message(self, format: str, *args: Any) -> None:
        """Nothing is logged, since each address holds the token."""

    def _place(self) -> str | None:
        """Return what follows the token in the address, or refuse the request and return None.

        Another site's page has its own `Origin`. If its name has been pointed at this machine, it
        still has its own `Host`.
        """
        hosts, origins = self.headers.get_all("Host", []), self.headers.get_all("Origin", [])
        token, slash, place = self.path.partition("?")[0].removeprefix("/").partition("/")
        is_ours = len(hosts) == 1 and hosts[0] in self.server.hosts
        if not is_ours or any(origin != f"http://{hosts[0]}" for origin in origins):
            self._refuse(HTTPStatus.FORBIDDEN, "Only the game's own page is answered.")
        elif not (hmac.compare_digest(token.encode(), self.server.token.encode()) and slash):
            self._refuse(HTTPStatus.FORBIDDEN, "Open the whole address that bbz play printed.")
        else:
            return place
        return None

    def _refuse(self, status: HTTPStatus, words: str) -> None:
        self._send_data(status, {"error": words})

    def _send_data(self, status: HTTPStatus, data: Data) -> None:
        self._send(status, "application/json", _encoded(data), "default-src 'none'")

    def _send_page(self, page: str) -> None:
        policy = found[1] if (found := PAGE_POLICY.search(page)) else "default-src 'none'"
        self._send(HTTPStatus.OK, "text/html; charset=utf-8", page.encode(), policy)

    def _send(self, status: HTTPStatus, kind: str, body: bytes, policy: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Content-Security-Policy", f"{policy}; {NO_FRAMES}")
        self.send_header("Cache-Control", "no-store")
        self.send_header("Referrer-Policy", "same-origin")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.send_header("Cross-Origin-Resource-Policy", "same-origin")
        self.end_headers()
        self.wfile.write(body)


def _encoded(data: Data) -> bytes:
    """A user's game may put NumPy's numbers in its picture, or a lone surrogate in its words."""

    def plain(value: Any) -> Any:
        return msgspec.to_builtins(value) if isinstance(value, msgspec.Struct) else value.item()

    return json.dumps(data, separators=(",", ":"), default=plain).encode()


def open_in_browser(address: str) -> None:
    """Open the address, unless the only browser would be one that takes over the terminal."""
    has_screen = any(map(os.environ.get, ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY")))
    if has_screen or sys.platform in ("darwin", "win32"):
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
