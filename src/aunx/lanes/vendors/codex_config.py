"""The part of a user's Codex config that says where prompts go.

An isolated call skips the file, for its hooks and MCP servers. Without this part, code meant for the user's own
provider would be sent to OpenAI.
"""

import json
from pathlib import Path
from typing import Any

from aunx import formats
from aunx.formats import at

_CONNECTION = (
    "model",
    "model_provider",
    "model_context_window",
    "model_catalog_json",
    "openai_base_url",
    "chatgpt_base_url",
    "cli_auth_credentials_store",
    "forced_login_method",
    "forced_chatgpt_workspace_id",
    "analytics",
)


def user_config(env: dict[str, str]) -> dict[str, Any]:
    path = Path(env.get("CODEX_HOME") or Path.home() / ".codex") / "config.toml"
    config = formats.read_toml(path) if path.exists() else {}
    profile = (at(config, "profiles", dict) or {}).get(at(config, "profile", str))
    return config | (profile if isinstance(profile, dict) else {})


def provider(config: dict[str, Any]) -> dict[str, Any]:
    """The user's own definition of the provider in use. Empty for a built-in one."""
    table = (at(config, "model_providers", dict) or {}).get(at(config, "model_provider", str))
    return dict(table) if isinstance(table, dict) else {}


def key_variable(env: dict[str, str]) -> str:
    return at(provider(user_config(env)), "env_key", str) or "CODEX_API_KEY"


def connection(env: dict[str, str]) -> list[str]:
    """The `-c` settings. Credentials among them are moved into `env`, since any user can read a command line."""
    config = user_config(env)
    settings = {key: config[key] for key in _CONNECTION if key in config}
    if table := provider(config):
        if token := table.pop("experimental_bearer_token", None):
            env[table.setdefault("env_key", "AUNX_CODEX_TOKEN")] = str(token)
        for number, (header, value) in enumerate(table.pop("http_headers", {}).items()):
            variable = f"AUNX_CODEX_HEADER_{number}"
            env[variable] = str(value)
            table.setdefault("env_http_headers", {}).setdefault(header, variable)
        if "base_url" in table:
            table |= {"request_max_retries": 1, "stream_max_retries": 1}
        settings["model_providers"] = {config["model_provider"]: table}
    return [f"{key}={_toml(value)}" for key, value in settings.items()]


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{_toml(key)}={_toml(item)}" for key, item in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False, default=str)
