"""A stand-in for GitHub on loopback: releases, and the comments of one pull request."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlparse

TOKEN = "job-token"
BOT = {"login": "github-actions[bot]", "type": "Bot"}
ISSUES = "/api/repos/team/infra/issues"


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, status, content):
        body = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def has_token(self):
        return self.headers["Authorization"] == f"Bearer {TOKEN}"

    def do_GET(self):
        address = urlparse(self.path)
        _, found, name = address.path.partition(f"/releases/download/v{self.server.version}/")
        if found and name in self.server.release:
            self.reply(200, self.server.release[name])
        elif address.path == f"{ISSUES}/7/comments" and self.has_token():
            query = parse_qs(address.query)
            size, page = int(query["per_page"][0]), int(query["page"][0])
            self.reply(200, self.server.comments[(page - 1) * size : page * size])
        else:
            self.reply(404, {})

    def write(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["body"]
        comments = self.server.comments
        if not (self.has_token() and self.server.may_write):
            self.reply(403, {})
        elif len(body) > 65_536:
            self.reply(422, {})
        elif (self.command, self.path) == ("POST", f"{ISSUES}/7/comments"):
            comments.append({"id": len(comments), "body": body, "user": BOT})
            self.reply(201, comments[-1])
        elif self.command == "PATCH" and self.path.startswith(f"{ISSUES}/comments/"):
            comments[int(self.path.rsplit("/", 1)[1])]["body"] = body
            self.reply(200, {})
        else:
            self.reply(404, {})

    do_POST = do_PATCH = write


class GitHub(ThreadingHTTPServer):
    def __init__(self, version, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.version = version
        self.release = {file.name: file.read_bytes() for file in folder.iterdir() if file.is_file()}
        self.comments = []
        self.may_write = True
        self.address = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()
