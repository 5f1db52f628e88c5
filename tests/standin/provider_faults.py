"""How providers fail, in the shapes that they really use."""

import json
from dataclasses import dataclass, field


@dataclass
class Response:
    status: int
    body: dict | list | str
    headers: dict[str, str] = field(default_factory=dict)


STALL, DROP = Response(0, "stall"), Response(0, "drop")


def error(status, /, message, kind="invalid_request_error", code=None, param=None, **more):
    return Response(
        status, {"error": {"message": message, "type": kind, "param": param, "code": code, **more}}
    )


def rate_limit(delay):
    message = f"Rate limit reached for requests per min (RPM). Please try again in {delay:g}s."
    response = error(429, message, "requests", "rate_limit_exceeded")
    response.headers["Retry-After"] = f"{delay:g}"
    return response


def gemini_rate_limit(delay):
    """Worded like spent credit, though it clears."""
    quota = {"quotaId": "GenerateRequestsPerMinutePerProjectPerModel-FreeTier", "quotaValue": "10"}
    details = [
        {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [quota]},
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": f"{delay:g}s"},
    ]
    body = {"code": 429, "message": _QUOTA, "status": "RESOURCE_EXHAUSTED", "details": details}
    return Response(429, [{"error": body}])


def wrong_key(key):
    return error(401, f"Incorrect API key provided: {key}.", code="invalid_api_key")


def rejected_parameter(name):
    message = f"Unsupported parameter: '{name}' is not supported with this model."
    return error(400, message, code="unsupported_parameter", param=name)


def overflow(shape, window, prompt_tokens):
    if shape == "llama.cpp":
        message = f"request ({prompt_tokens} tokens) exceeds the available context size ({window} tokens), try increasing it"  # noqa: E501
        sizes = {"n_prompt_tokens": prompt_tokens, "n_ctx": window}
        body = {"code": 400, "message": message, "type": "exceed_context_size_error", **sizes}
        return Response(400, {"error": body})
    message = (
        f"This model's maximum context length is {window} tokens. However, you requested "
        f"{prompt_tokens} tokens. Please reduce the length of the messages or completion."
    )
    return error(400, message, code="context_length_exceeded", param="messages")


def _azure_filter(*_):
    message = (
        "The response was filtered due to the prompt triggering Azure OpenAI's content management policy."
    )
    verdicts = {"violence": {"filtered": True, "severity": "medium"}}
    inner = {"code": "ResponsibleAIPolicyViolation", "content_filter_result": verdicts}
    return error(400, message, None, "content_filter", "prompt", status=400, innererror=inner)


def _unknown_model(call, *_):
    message = f"The model `{call.model}` does not exist or you do not have access to it."
    return error(404, message, code="model_not_found")


def _bad_request_in_500(*_):
    inner = error(400, "Invalid request: the messages could not be processed.").body
    return error(500, f"Upstream error: Error code: 400 - {json.dumps(inner)}", "server_error", "400")


_QUOTA = "You exceeded your current quota, please check your plan and billing details."
_SERVER_ERROR = "The server had an error while processing your request. Sorry about that!"
_PAGE = "<!DOCTYPE html><html><head><title>Sign in</title></head><body><h1>Sign in</h1></body></html>"

# Each takes the call, the healthy body and the delay that a 429 states.
PROVIDER_FAULTS = {
    "rate_limit": lambda call, body, delay: rate_limit(delay),
    "gemini_rate_limit": lambda call, body, delay: gemini_rate_limit(delay),
    "insufficient_quota": lambda *_: error(429, _QUOTA, "insufficient_quota", "insufficient_quota"),
    "wrong_key": lambda call, *_: wrong_key(call.key),
    "unknown_model": _unknown_model,
    "server_error": lambda *_: error(500, _SERVER_ERROR, "server_error"),
    "400_in_500": _bad_request_in_500,
    "error_in_200": lambda *_: Response(200, {"error": {"code": 502, "message": "Provider returned error"}}),
    "null_choices": lambda call, body, _: Response(200, body | {"choices": None, "usage": None}),
    "empty_choices": lambda call, body, _: Response(200, body | {"choices": [], "usage": None}),
    "html_in_200": lambda *_: Response(200, _PAGE, {"Content-Type": "text/html"}),
    "stall": lambda *_: STALL,
    "dropped_connection": lambda *_: DROP,
    "no_usage": lambda call, body, _: Response(200, {k: v for k, v in body.items() if k != "usage"}),
    "filtered_azure": _azure_filter,
}
