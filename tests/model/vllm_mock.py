"""`vllm serve` without a model. It answers a chat with all that it was given."""

import argparse
import asyncio
import json
import os
import socket
import sys

import uvicorn
from starlette.applications import Starlette
from starlette.responses import JSONResponse, StreamingResponse
from starlette.routing import Route

PUBLIC = "127.0.0.2"
"""Stands for an address that other machines can reach."""
streams = set()


async def chat(request):
    body = await request.json()
    if body.get("stream"):
        return StreamingResponse(endless(), media_type="text/event-stream")
    seen = {"body": body, "arguments": sys.argv[1:], "variables": list(os.environ)}
    seen |= {"pid": os.getpid(), "rights": os.stat(os.environ["VLLM_RPC_BASE_PATH"]).st_mode}
    return JSONResponse({"choices": [{"message": {"content": json.dumps(seen)}}]})


async def endless():
    streams.add(own := object())
    try:
        while True:
            yield 'data: {"choices": [{"delta": {"content": "a"}}]}\n\n'
            await asyncio.sleep(0.02)
    finally:
        streams.remove(own)


async def anything(request):
    names = [
        options.served_model_name,
        *(json.loads(each)["name"] for each in options.lora_modules),
    ]
    listed = [{"id": name, "owned_by": "vllm"} for name in names]
    return JSONResponse({"data": listed, "streams": len(streams)})


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--uds")
    parser.add_argument("--served-model-name")
    parser.add_argument("--lora-modules", nargs="+", default=[])
    parser.add_argument("--worker", default=os.environ["VLLM_HOST_IP"])
    parser.add_argument("--fail", type=sys.exit)
    options, _ = parser.parse_known_args()
    worker = socket.create_server((options.worker, 0))
    routes = [Route("/v1/chat/completions", chat, methods=["POST"])]
    app = Starlette(routes=[*routes, Route("/{path:path}", anything, methods=["GET", "POST"])])
    uvicorn.run(app, uds=options.uds, log_level="warning")
