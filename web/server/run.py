"""Runs the site."""

import gc
import multiprocessing
import os
import socket
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from slopewise.core.errors import SlopewiseError
from slopewise.web.server.serving import Serving

DEFAULT_HOME = "slopewise-site"
_THREADS = 4  # In each process. Marking holds Python's lock, so more threads would add no speed.
_MOST_DEFAULT_WORKERS = 4  # Each worker holds its own copy of the libraries and caches.


def teachers_home() -> Path:
    """Where `start` keeps the site. It is not in Documents, since a folder that is synced can damage a database."""
    return Path.home() / DEFAULT_HOME


def serve(
    *releases: str | Path,
    port: int = 8000,
    host: str = "127.0.0.1",
    url: str | None = None,
    home: str | Path = DEFAULT_HOME,
    data: str | Path | None = None,
    proxy: str | None = None,
    new_link: bool = False,
    workers: int | None = 1,
    ready: Callable[[Serving], None] = lambda serving: print(serving.instructor_link),
) -> None:
    """Run the site until it is interrupted. `workers` of None means one process for each core, up to four.

    `url` is where browsers reach it, `data` the folder of the assignment file, and `proxy` the address of a reverse
    proxy whose X-Forwarded-For is believed. `new_link` replaces the instructor's link.
    """
    with listening(host, port) as listener:
        os.environ["SLOPEWISE_URL"] = _public_url(url, host, listener.getsockname()[1])
        with open_site(home):
            from slopewise.web.server.load_releases import load_releases

            serving = load_releases([Path(release) for release in releases], Path(data) if data else None, new_link)
        listener.listen(1024)
        count = workers or min(os.cpu_count() or 1, _MOST_DEFAULT_WORKERS)
        with suppress(KeyboardInterrupt):
            if count == 1:
                serve_requests(listener, proxy, lambda: ready(serving))
            else:
                _supervise(listener, proxy, count, lambda: ready(serving))


@contextmanager
def open_site(home: str | Path) -> Iterator[None]:
    """Migrates the site's database, and keeps other servers that are starting out of it until the block ends."""
    from importlib.util import find_spec

    from django.conf import settings
    from django.db import DatabaseError, connections

    from slopewise.web.server import startup

    os.environ["SLOPEWISE_HOME"] = str(Path(home).resolve())
    if address := os.environ.get("DATABASE_URL"):
        if not address.startswith(("postgres://", "postgresql://")):
            raise SlopewiseError("DATABASE_URL must begin with postgresql://. Unset it to use SQLite.")
        if not find_spec("psycopg"):
            raise SlopewiseError("PostgreSQL needs a driver. Install slopewise[postgres].")
    startup.setup_django()
    if Path(home).resolve() != settings.HOME:
        raise SlopewiseError(f"This Python process already has the site in {settings.HOME} open. Start another.")
    try:
        startup.prepare()
        with startup.startup_lock():
            yield
    except DatabaseError as error:
        raise SlopewiseError(f"The site's database cannot be used: {str(error).strip()}") from None
    finally:
        connections.close_all()


def listening(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise SlopewiseError(f"Cannot listen on {host}, port {port} ({error}). Choose another with --port.") from None


def _public_url(url: str | None, host: str, port: int) -> str:
    if url is None:
        if host in ("0.0.0.0", "::", ""):
            raise SlopewiseError("Say with --url where students will reach the site, since their links begin with it.")
        return f"http://{f'[{host}]' if ':' in host else host}:{port}"
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.path.strip("/") or parts.query:
        raise SlopewiseError(
            f"--url is '{url}'. Give a scheme and a host with no path, as in https://stats.example.edu."
        )
    return f"{parts.scheme}://{parts.netloc}"


def _connection_limit() -> int:
    """Browsers keep idle connections open, and each connection needs up to three of the process's files."""
    if sys.platform == "win32":
        return 400
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(8192, hard) if hard > 0 else 8192), hard))
    return min(resource.getrlimit(resource.RLIMIT_NOFILE)[0] // 3, 2000)


def serve_requests(listener: socket.socket, proxy: str | None, ready: Callable[[], object]) -> None:
    from django.conf import settings
    from django.core.handlers.wsgi import WSGIHandler
    from django.urls import reverse
    from waitress.server import create_server

    from slopewise.web.server.child_process import fork_jobs
    from slopewise.web.services.signals import worker_started

    behind: dict[str, Any] = {"trusted_proxy": proxy, "trusted_proxy_headers": "x-forwarded-for"} if proxy else {}
    server = create_server(
        WSGIHandler(), sockets=[listener], threads=_THREADS, ident="Slopewise", connection_limit=_connection_limit(),
        channel_timeout=15, cleanup_interval=2, asyncore_use_poll=True, url_scheme=urlsplit(settings.SITE_URL).scheme,
        max_request_body_size=settings.MAX_REQUEST_BYTES, **behind,
    )  # fmt: skip
    # A thread that holds the database's write lock must not wait long for its turn in Python.
    sys.setswitchinterval(0.001)
    # Resolving an address imports every view, so that no student waits for the imports.
    reverse("home")
    # The loaded modules stay for good, and sweeping them for garbage would stall requests.
    gc.freeze()
    fork_jobs()
    worker_started.send(None)
    ready()
    server.run()


def _worker(listener: socket.socket, proxy: str | None, ready: Any) -> None:
    from slopewise.web.server import startup

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    threading.Thread(target=end_with_parent, daemon=True).start()
    with suppress(KeyboardInterrupt):
        startup.prepare(migrate=False)
        serve_requests(listener, proxy, lambda: ready.send(True))


def _supervise(listener: socket.socket, proxy: str | None, count: int, ready: Callable[[], object]) -> None:
    """Keep this many workers on the one socket, replacing any that dies."""
    context = multiprocessing.get_context("spawn")

    def started(number: int) -> Sequence[Any]:
        pipes = [context.Pipe(duplex=False) for _ in range(number)]
        workers = [context.Process(target=_worker, args=(listener, proxy, end), daemon=True) for _, end in pipes]
        for worker, (_, end) in zip(workers, pipes, strict=True):
            worker.start()
            end.close()
        try:
            for news, _ in pipes:
                news.recv()
        except EOFError:
            raise SlopewiseError("A worker process could not start. Its error is above.") from None
        return workers

    workers = list(started(count))
    try:
        ready()
        while True:
            wait([worker.sentinel for worker in workers])
            workers = [worker for worker in workers if worker.is_alive()]
            workers += started(count - len(workers))
    finally:
        for worker in workers:
            worker.terminate()
