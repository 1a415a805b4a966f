"""The default model in transformers: a `python:` model, or run as a script, a server on loopback.

The server first exports the model to ONNX in the folder that it is given. Then it prints its port,
speaks the shape of Hugging Face's, and ends when its input closes.
"""

import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import torch
from transformers import pipeline

MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
classifier = pipeline("text-classification", model=MODEL, device="cpu")


def predict(texts):
    return classifier(texts, top_k=None, truncation=True, batch_size=len(texts))


def export(folder):
    names = ["input_ids", "attention_mask"]
    example = classifier.tokenizer(["One.", "And two."], padding=True, return_tensors="pt")
    torch.onnx.export(
        classifier.model,
        tuple(example[name] for name in names),
        f"{folder}/model.onnx",
        input_names=names,
        dynamic_axes={name: {0: "batch", 1: "tokens"} for name in names},
        dynamo=False,
    )
    classifier.model.config.save_pretrained(folder)
    classifier.tokenizer.save_pretrained(folder)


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
    export(sys.argv[1])
    server = HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(server.server_port, flush=True)
    sys.stdin.read()
