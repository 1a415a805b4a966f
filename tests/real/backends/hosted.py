"""The default model in transformers: a `python:` model, or run as a script, a server on loopback.

The server prints its port, speaks the shape of Hugging Face's, and ends when its input closes.
"""

import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from transformers import pipeline

MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
classifier = pipeline("text-classification", model=MODEL, device="cpu")


def predict(texts):
    return classifier(texts, top_k=None, truncation=True, batch_size=len(texts))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        rows = classifier(request["inputs"], batch_size=32, **request["parameters"])
        body = json.dumps(rows).encode()
        self.send_response(200)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    server = HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(server.server_port, flush=True)
    sys.stdin.read()
