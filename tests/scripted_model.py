"""A model's service on loopback that says what a test tells it to, in either protocol."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-test-0123456789abcdef"
URL_VARIABLES = {
    "claude": ("ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"),
    "openai": ("OPENAI_BASE_URL", "OPENAI_API_KEY"),
    "litellm": ("LITELLM_PROXY_API_BASE", "LITELLM_PROXY_API_KEY"),
    "local": ("SABOT_LOCAL_URL", "SABOT_LOCAL_KEY"),
}


@dataclass
class Raw:
    """A response as it is. With a `length`, the connection ends before the body does."""

    status: int
    body: str = ""
    headers: dict = field(default_factory=dict)
    length: int = 0


@dataclass
class CutOff:
    text: str


@dataclass
class Asked:
    path: str
    headers: dict
    body: dict

    @property
    def text(self):
        return self.body["messages"][-1]["content"]


def wrap(asked, answer):
    is_cut = isinstance(answer, CutOff)
    text = answer.text if is_cut else answer if isinstance(answer, str) else json.dumps(answer)
    if asked.path.endswith("/v1/messages"):
        return {
            "content": [{"type": "text", "text": text}],
            "stop_reason": "max_tokens" if is_cut else "end_turn",
            "usage": {"input_tokens": 100, "cache_read_input_tokens": 200, "output_tokens": 50},
        }
    usage = {"prompt_tokens": 300, "completion_tokens": 50}
    return {
        "choices": [
            {"message": {"content": text}, "finish_reason": "length" if is_cut else "stop"}
        ],
        "usage": usage | {"prompt_tokens_details": {"cached_tokens": 200}},
    }


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        asked = Asked(self.path, {k.lower(): v for k, v in self.headers.items()}, body)
        answer = self.server.take(asked)
        raw = answer if isinstance(answer, Raw) else Raw(200, json.dumps(wrap(asked, answer)))
        self.send_response(raw.status)
        for name, value in (raw.headers | {"content-length": raw.length or len(raw.body)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(raw.body.encode())

    def log_message(self, *_):
        pass


class ScriptedModel(ThreadingHTTPServer):
    def __init__(self, project):
        super().__init__(("127.0.0.1", 0), Handler)
        self.asked, self.script, self.lock = [], [], threading.Lock()
        for url, key in URL_VARIABLES.values():
            project.env |= {url: f"http://127.0.0.1:{self.server_port}", key: KEY}
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def will_say(self, *answers):
        """Each once, and the last for good. A function gets the request."""
        self.asked, self.script = [], list(answers)

    def take(self, asked):
        with self.lock:
            self.asked.append(asked)
            answer = self.script.pop(0) if len(self.script) > 1 else self.script[0]
        return answer(asked) if callable(answer) else answer
