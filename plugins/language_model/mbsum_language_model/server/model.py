"""The language model as the stages see it: a question goes in, and a valid answer comes out."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec

from mbsum import OptionError, ServiceError, progress, usage
from mbsum_language_model.server.cache import Cache
from mbsum_language_model.server.chat import Counts, Reply, TooLong, send
from mbsum_language_model.server.settings import Settings
from mbsum_language_model.server.tokens import most_tokens, was_truncated

_Item = TypeVar("_Item")
_ATTEMPTS = ((0, 2000), (0.4, 8000), (0.8, 8000))
"""Each one's temperature, and the tokens that it leaves for thinking beside the answer's."""
_AROUND_JSON = re.compile(r"^.*</think>|```(?:json)?", re.DOTALL)
_TOO_LONG, _SHORTEST_KEY, _ITEMS_AT_ONCE = "too long", 8, 30


@dataclass(frozen=True)
class Question:
    instructions: str
    data: str
    """The posts. They are never part of the instructions."""
    answer_type: Any
    answer_tokens: int

    @property
    def prompt(self) -> str:
        return f"{self.instructions}\n{self.data}"


class LanguageModel:
    def __init__(self) -> None:
        self.settings = Settings.from_environment()
        self._cache, self._used = Cache(self.settings), usage()
        self._used.models.add(self.settings.model)
        self._too_long, self._has_answered = list[Question](), False

    def ask(self, question: Question) -> Any:
        """As plain values. `TooLong` is cached too, so that a rerun is split in the same way."""
        if (answer := self._cache.get(question.prompt)) is None:
            try:
                self._cache.put(answer := self._answer(question), question.prompt)
            except TooLong:
                answer = _TOO_LONG
        if answer == _TOO_LONG:
            self._too_long.append(question)
        else:
            self._has_answered = True
        # Of a server that can read nothing, nothing is kept: the user will mend it.
        for each in self._too_long if self._has_answered else ():
            self._cache.put(_TOO_LONG, each.prompt)
        if answer == _TOO_LONG:
            raise TooLong
        return answer

    def ask_each(
        self, items: Sequence[_Item], question: Callable[[Sequence[_Item]], Question]
    ) -> list[Any]:
        """The answers must be keyed by numbers from 1. Each is cached apart from its batch."""
        instructions = question([]).instructions

        def ask(batch: Sequence[_Item]) -> None:
            try:
                answers = self.ask(question(batch))
            except TooLong:
                for half in halves(batch):
                    ask(half)
            else:
                for number, item in enumerate(batch, 1):
                    self._cache.put(answers[str(number)], instructions, [item])

        new = [i for i in dict.fromkeys(items) if self._cache.get(instructions, [i]) is None]
        for start in range(0, len(new), _ITEMS_AT_ONCE):
            ask(new[start : start + _ITEMS_AT_ONCE])
        return [self._cache.get(instructions, [item]) for item in items]

    def _answer(self, question: Question) -> Any:
        size, cap, faults = most_tokens(question.prompt), self.settings.max_tokens, list[str]()
        if any(size >= most_tokens(each.prompt) for each in self._too_long):
            raise TooLong
        for temperature, thinking in _ATTEMPTS:
            if (left := cap - self._used.tokens - size) < question.answer_tokens:
                break
            progress(f"Asking {self.settings.model}")
            room = min(question.answer_tokens + thinking, left)
            reply = send(self.settings, self._request(question, temperature, room))
            counts = reply.usage or Counts()
            said = "".join(choice.message.content or "" for choice in reply.choices[:1])
            self._used.tokens += counts.prompt_tokens or size
            self._used.tokens += counts.completion_tokens or most_tokens(said)
            is_cut_off = any(choice.finish_reason == "length" for choice in reply.choices)
            filled_context = is_cut_off and _is_context(counts) and counts.completion_tokens < room
            if filled_context or was_truncated(question.prompt, counts.prompt_tokens):
                raise TooLong
            try:
                return self._parsed(reply, said, is_cut_off, question.answer_type)
            except ValueError as fault:
                faults.append(str(fault))
        if not faults:
            raise OptionError(
                f"The language model would use over {cap:,} tokens for one summary. "
                "Raise MBSUM_LLM_MAX_TOKENS, or lower the budget."
            )
        raise ServiceError(
            f"The language model {self.settings.model} gave no usable answer: {faults[-1]}. "
            "Try a larger model, or MBSUM_LLM_REASONING=none if it thinks at length."
        )

    def _request(self, question: Question, temperature: float, room: int) -> dict[str, Any]:
        schema = {"name": "answer", "strict": True, "schema": _flat_schema(question.answer_type)}
        return {
            "messages": [
                {"role": "system", "content": question.instructions},
                {"role": "user", "content": question.data},
            ],
            "response_format": {"type": "json_schema", "json_schema": schema},
            "temperature": temperature,
            "max_tokens": room,
        } | ({"reasoning_effort": self.settings.reasoning} if self.settings.reasoning else {})

    def _parsed(self, reply: Reply, said: str, is_cut_off: bool, answer_type: Any) -> Any:
        if any(c.message.refusal or c.finish_reason == "content_filter" for c in reply.choices):
            raise ValueError("it refused")
        if is_cut_off or not said.strip():
            raise ValueError("it was cut off" if is_cut_off else "it said nothing")
        try:
            answer = msgspec.json.decode(_AROUND_JSON.sub("", said), type=answer_type)
        except (msgspec.DecodeError, RecursionError):
            raise ValueError("it did not keep to the form that was asked for") from None
        plain, key = msgspec.to_builtins(answer), self.settings.key
        if len(key) >= _SHORTEST_KEY and key in json.dumps(plain):
            raise ValueError("it gave the key away")
        return plain


def halves(items: Sequence[_Item]) -> tuple[Sequence[_Item], Sequence[_Item]]:
    if len(items) < 2:
        raise ServiceError(
            "The language model's server read only part of even a short prompt. "
            "Give it a context of at least 4,096 tokens."
        )
    return items[: len(items) // 2], items[len(items) // 2 :]


def _is_context(counts: Counts) -> bool:
    """Whether the prompt left the answer little room, rather than the answer running on."""
    return counts.prompt_tokens > counts.completion_tokens > 0


def _flat_schema(answer_type: Any) -> Any:
    """Without references, which llama.cpp gets wrong, and closed, as OpenAI requires."""
    [root], parts = msgspec.json.schema_components([answer_type], ref_template="{name}")

    def flat(schema: Any) -> Any:
        if not isinstance(schema, dict):
            return schema
        schema = parts.get(schema.get("$ref", ""), schema)
        own = {key: flat(value) for key, value in schema.items() if key != "title"}
        own |= {"type": "string"} if "enum" in own else {}
        return own | {"additionalProperties": False} if "properties" in own else own

    return flat(root)
