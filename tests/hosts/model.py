"""A model on loopback that follows a script, in the wire formats of four vendors, and keeps every request."""

import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

TITLE = "A title"
_NUMBERS = count(1)


@dataclass
class Call:
    tool: str
    arguments: dict | str
    remark: str = ""  # said before the call


@dataclass
class Request:
    body: dict
    script: str | None  # the prompt of the script that it advanced; None for a side request, such as for a title

    @property
    def text(self):
        return "\n".join(_strings(self.body))

    @property
    def tools(self):
        extra = [item for item in self.body.get("input", []) if "tools" in item]
        return [*self.body.get("tools", []), *extra]

    @property
    def messages(self):
        return next(self.body[name] for name in ("messages", "input", "contents") if name in self.body)


def _strings(value):
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [text for member in value for text in _strings(member)]
    return [value] if isinstance(value, str) else []


class Model(ThreadingHTTPServer):
    """`scripts` gives the steps for each prompt: texts and calls. A request follows the first prompt that it holds."""

    def __init__(self, scripts):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self._steps = {prompt: iter(steps) for prompt, steps in scripts.items()}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def next_step(self, body):
        request = Request(body, None)
        self.requests.append(request)
        if request.tools:
            request.script = next((prompt for prompt in self._steps if prompt in request.text), None)
        return next(self._steps[request.script], "Nothing more.") if request.script else TITLE


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        speak = next((speak for ending, speak in _FORMATS.items() if path.endswith(ending)), None)
        if speak is None:
            return self.send_error(404)
        step = self.server.next_step(body)
        text, call = (step.remark, step) if isinstance(step, Call) else (step, None)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in speak(text, call, f"call_{next(_NUMBERS)}"):
            name = f"event: {event['type']}\n" if isinstance(event, dict) and "type" in event else ""
            self.wfile.write(f"{name}data: {event if isinstance(event, str) else json.dumps(event)}\n\n".encode())
        return None

    def log_message(self, *_):
        pass


def _anthropic(text, call, id):
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{id}", "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage}
    yield {"type": "message_start", "message": message}
    blocks = [({"type": "text", "text": ""}, {"type": "text_delta", "text": text})] if text else []
    if call:
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
        blocks.append(({"type": "tool_use", "id": id, "name": call.tool, "input": {}}, delta))
    for index, (block, delta) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage}
    yield {"type": "message_stop"}


def _responses(text, call, id):
    yield {"type": "response.created", "response": {"id": id}}
    if text:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}
        yield {"type": "response.output_item.done", "item": item}
    if call:
        item = {"type": "custom_tool_call", "call_id": id, "name": call.tool, "namespace": "functions"}
        yield {"type": "response.output_item.done", "item": {**item, "input": call.arguments}}
    yield {"type": "response.completed", "response": {"id": id}}


def _gemini(text, call, id):
    parts = [{"text": text}] if text else []
    parts += [{"functionCall": {"name": call.tool, "args": call.arguments}}] if call else []
    yield {"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}]}


def _chat(text, call, id):
    delta = {"role": "assistant", "content": text}
    if call:
        function = {"name": call.tool, "arguments": json.dumps(call.arguments)}
        delta["tool_calls"] = [{"index": 0, "id": id, "type": "function", "function": function}]
    chunk = {"id": id, "object": "chat.completion.chunk", "created": 1, "model": "m"}
    yield {**chunk, "choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
    yield {**chunk, "choices": [{"index": 0, "delta": {}, "finish_reason": "tool_calls" if call else "stop"}]}
    yield "[DONE]"


_FORMATS = {
    "/v1/messages": _anthropic,
    "/v1/responses": _responses,
    ":streamGenerateContent": _gemini,
    "/v1/chat/completions": _chat,
}
