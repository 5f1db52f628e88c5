"""The provider as a LangChain chat model."""

import time
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, convert_to_openai_messages
from langchain_core.outputs import ChatGeneration, ChatResult

from .provider import Provider


class StandInChatModel(BaseChatModel):
    provider: Any
    model_name: str = "stand-in"

    def __init__(self, model_name="stand-in", **options):
        super().__init__(provider=Provider(**options), model_name=model_name)

    @property
    def calls(self):
        return self.provider.calls

    @property
    def _llm_type(self):
        return "stand-in"

    def _generate(self, messages, stop=None, run_manager=None, **parameters):
        body = {"model": self.model_name, "messages": convert_to_openai_messages(messages), **parameters}
        with self.provider.handling(body, {}) as call:
            response = self.provider.chat(call)
            call.status, call.sent = response.status, True
            time.sleep(self.provider.seconds(call))
        if not isinstance(response.body, dict) or not response.body.get("choices"):
            raise RuntimeError(f"Error code: {response.status} - {response.body}")
        tokens = {"input_tokens": call.prompt_tokens, "output_tokens": call.completion_tokens}
        message = AIMessage(
            call.reply or "",
            response_metadata={
                "finish_reason": response.body["choices"][0]["finish_reason"],
                "model_name": self.model_name,
            },
            usage_metadata=tokens | {"total_tokens": sum(tokens.values())}
            if "usage" in response.body
            else None,
        )
        return ChatResult(generations=[ChatGeneration(message=message)])
