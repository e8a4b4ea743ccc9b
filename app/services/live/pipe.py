"""A child process's end of its pipes: requests come on stdin, and updates go to stdout. It ends when stdin does."""

import os
import pickle
import sys
import threading
from collections.abc import Callable
from typing import Protocol

from .updates import Update


class Server(Protocol):
    def ask(self, line: str) -> None: ...

    def run(self) -> None: ...


def serve(make: Callable[[Callable[[Update], None]], Server]) -> None:
    pipe, sending = os.fdopen(os.dup(sys.stdout.fileno()), "wb"), threading.Lock()
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a stray print must not enter the pipe
    requests = os.fdopen(os.dup(sys.stdin.fileno()))
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())

    def send(update: Update) -> None:
        message = pickle.dumps(update)
        with sending:
            pipe.write(len(message).to_bytes(8, "big") + message)
            pipe.flush()

    def listen() -> None:
        for line in requests:
            server.ask(line)
        os._exit(0)  # every write is atomic, so there is nothing to wait for

    server = make(send)
    threading.Thread(target=listen, daemon=True).start()
    server.run()
