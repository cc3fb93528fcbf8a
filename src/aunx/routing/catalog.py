"""What each AI is known to do. None is unknown, and unknown never meets a requirement."""

from typing import Literal

import msgspec

from aunx.routing.route import Tier

Billing = Literal["local", "free", "subscription", "pay-per-token"]
Kind = Literal["agent-cli", "local-runtime", "chat", "custom"]


class AI(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    name: str
    kind: Kind = "agent-cli"
    binary: str | None = None
    family: str | None = None
    billing: Billing | None = None
    headless: bool = True
    runner: bool = True  # `aunx cli-run` can call it
    writes: bool = True
    read_only_mode: bool = False
    live_web: bool | None = None
    fan_out: bool | None = False
    local: bool = False
    rules_file: str | None = None
    subagents_load_rules: bool | None = False
    agents_folder: str | None = None  # where its agent definitions go
    context: int | None = None  # tokens
    input_price: float | None = None
    level: int = 1  # the lowest install level that offers it
    plans: dict[str, str] = {}  # the headroom of each
    aliases: dict[Tier, str] = {}  # the vendor's own names for a tier's model
    unverified: tuple[str, ...] = ()  # roles that it qualifies for on a fact that no vendor doc confirms

    @property
    def lane(self) -> str:
        return self.binary or self.id


def _chat(id: str, name: str, family: str) -> AI:
    return AI(
        id=id, name=name, family=family, kind="chat", billing="subscription", headless=False, runner=False, writes=False
    )


_ALL = (
    AI(
        id="claude-code",
        name="Claude Code",
        binary="claude",
        family="Anthropic",
        billing="subscription",
        live_web=True,
        fan_out=None,
        rules_file="CLAUDE.md",
        subagents_load_rules=True,
        agents_folder=".claude/agents",
        plans={"pro": "base", "max-5x": "high", "max-20x": "max"},
        aliases={"cheap": "haiku", "working": "sonnet", "planning": "opus"},
    ),
    AI(
        id="codex",
        name="Codex CLI",
        binary="codex",
        family="OpenAI",
        billing="subscription",
        read_only_mode=True,
        rules_file="AGENTS.md",
        plans={"plus": "base", "pro-5x": "high", "pro-20x": "max"},
    ),
    AI(
        id="agy",
        name="Antigravity CLI",
        binary="agy",
        family="Google",
        billing="subscription",
        fan_out=True,
        rules_file="GEMINI.md",
        subagents_load_rules=None,
        agents_folder=".agents/agents",
        plans={"ai-pro": "base", "ultra-5x": "high", "ultra-20x": "max"},
        unverified=("fan-out",),
    ),
    AI(
        id="grok",
        name="Grok CLI",
        binary="grok",
        family="xAI",
        billing="subscription",
        live_web=True,
        plans={"supergrok": "base", "x-premium-plus": "base", "supergrok-plus": "high"},
        unverified=("research",),
    ),
    AI(id="hermes", name="Hermes Agent", binary="hermes", billing="free", level=2),
    AI(id="qwen", name="Qwen Code CLI", binary="qwen", billing="pay-per-token", rules_file="QWEN.md", level=2),
    AI(
        id="ollama",
        name="Ollama",
        kind="local-runtime",
        binary="ollama",
        billing="local",
        runner=False,
        writes=False,
        live_web=False,
        local=True,
        level=2,
    ),
    _chat("claude-app", "Claude app", "Anthropic"),
    _chat("chatgpt-app", "ChatGPT", "OpenAI"),
    _chat("gemini-app", "Gemini app", "Google"),
    AI(id="gemini", name="Gemini CLI", binary="gemini", family="Google", fan_out=None, rules_file="GEMINI.md"),
    AI(id="pi", name="Pi", binary="pi", fan_out=None, rules_file="AGENTS.md"),
    AI(id="opencode", name="OpenCode", binary="opencode", fan_out=None, rules_file="AGENTS.md"),
)
CATALOG = {ai.id: ai for ai in _ALL}

_MODEL_FAMILIES = {
    "Anthropic": ("anthropic", "claude", "sonnet", "opus", "haiku"),
    "OpenAI": ("gpt", "codex"),
    "Google": ("gemini", "gemma"),
    "xAI": ("grok",),
    "DeepSeek": ("deepseek",),
    "Alibaba": ("qwen",),
    "Moonshot": ("kimi",),
    "Mistral": ("mistral", "codestral", "devstral"),
    "Meta": ("llama",),
}


def find(name: str) -> AI | None:
    """The entry with this id or this lane name."""
    return CATALOG.get(name) or next((ai for ai in _ALL if ai.binary == name), None)


def family_of_model(model: str | None) -> str | None:
    """The family that a model's own name gives away, for harnesses that run anyone's models."""
    name = (model or "").rpartition("/")[2].lower()
    return next((family for family, marks in _MODEL_FAMILIES.items() if any(mark in name for mark in marks)), None)


def other_family(one: str | None, other: str | None) -> bool:
    """Whether both families are known, and differ."""
    return bool(one and other and one.casefold() != other.casefold())
