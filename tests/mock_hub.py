"""A stand-in for Hugging Face's hub, on loopback, that serves one folder as every model."""

import hashlib
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        hub = self.server
        hub.requests.append((self.command, self.path, dict(self.headers)))
        file = hub.folder / self.path.rpartition("/")[2]
        status = hub.status if file.is_file() else 404
        content = file.read_bytes() if status == 200 else b""
        self.send_response(status)
        self.send_header("X-Repo-Commit", "1" * 40)
        self.send_header("ETag", f'"{hashlib.sha256(content).hexdigest()}"')
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        return content

    def do_GET(self):
        content, hub = self.do_HEAD(), self.server
        with suppress(OSError):
            if hub.stalls and self.path.endswith(".safetensors"):
                hub.stalled.set()
                hub.over.wait()
            self.wfile.write(content)

    do_POST = do_GET

    def log_message(self, *arguments):
        pass


@contextmanager
def mock_hub(folder, cache):
    """Its `environment` leads a client to it and to `cache`, and its `requests` are all that it was sent."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as hub:
        hub.folder, hub.requests, hub.status, hub.stalls = folder, [], 200, False
        hub.stalled, hub.over = threading.Event(), threading.Event()
        hub.environment = {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HOME": str(cache),
            "HF_HUB_CACHE": str(cache / "hub"),
            "HF_HUB_OFFLINE": "0",
            "NO_PROXY": "127.0.0.1",
        }
        threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield hub
        finally:
            hub.over.set()
            hub.shutdown()
