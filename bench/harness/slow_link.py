"""A proxy on loopback that delays each request, and counts requests and the bytes of replies."""

import math
import mmap
import os
import socket
import threading
import time
from contextlib import suppress

DELAY_SECONDS = 0.02


class SlowLink:
    """It takes whatever a client sends at once for a request, so it suits only reading."""

    def __init__(self, server_port: int, delay_seconds: float, rate: float = math.inf) -> None:
        """`rate` is the most bytes a second that each connection gets."""
        self.server_port, self.delay_seconds, self.rate = server_port, delay_seconds, rate
        self.requests = self.bytes = 0
        self.lock = threading.Lock()
        self.listener = socket.create_server(("127.0.0.1", 0), backlog=1024)
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        threading.Thread(target=self.accept, daemon=True).start()

    @classmethod
    def to_minio(cls, rate: float = math.inf) -> "SlowLink":
        """Before the server of scripts/with-minio."""
        return cls(int(os.environ["AWS_ENDPOINT_URL"].rsplit(":", 1)[1]), DELAY_SECONDS, rate)

    def take_counts(self) -> tuple[int, int]:
        """The requests and bytes since the last call."""
        with self.lock:
            counts, self.requests, self.bytes = (self.requests, self.bytes), 0, 0
        return counts

    def accept(self) -> None:
        while True:
            client, _ = self.listener.accept()
            threading.Thread(target=self.pass_requests, args=(client,), daemon=True).start()

    def pass_requests(self, client: socket.socket) -> None:
        server = socket.create_connection(("127.0.0.1", self.server_port))
        for end in (client, server):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        replies = threading.Thread(target=self.pass_replies, args=(server, client), daemon=True)
        replies.start()
        with client, server, suppress(OSError):
            while request := client.recv(1 << 16):
                with self.lock:
                    self.requests += 1
                time.sleep(self.delay_seconds)
                server.sendall(request)
            server.shutdown(socket.SHUT_RDWR)
            replies.join()

    def pass_replies(self, server: socket.socket, client: socket.socket) -> None:
        buffer, due = memoryview(mmap.mmap(-1, 1 << 18)), 0.0
        with suppress(OSError):
            while size := server.recv_into(buffer):
                with self.lock:
                    self.bytes += size
                if self.rate < math.inf:
                    # A late wake-up is made up for.
                    due = max(due, time.monotonic() - 0.002) + size / self.rate
                    time.sleep(max(0, due - time.monotonic()))
                client.sendall(buffer[:size])
