"""Settings, each read from the environment variable PARAGATE_<NAME>."""

import re
from pathlib import Path
from typing import Literal

from pydantic import Field, SecretStr, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="PARAGATE_", env_ignore_empty=True, frozen=True)

    host: str = "127.0.0.1"
    port: int = Field(default=8080, ge=0, le=65535)
    database: str = "sqlite:///paragate.db"
    role: Literal["all", "web", "jobs"] = "all"
    processes: int = Field(default=1, ge=1)
    public_url: str | None = None
    api_key: SecretStr | None = None
    models_folder: Path | None = None
    session_seconds: int = Field(default=7 * 86_400, ge=1, le=365 * 86_400)

    @field_validator("public_url")
    @classmethod
    def _is_an_origin(cls, url: str | None) -> str | None:
        if url and not re.fullmatch(r"https?://[^/\s]+/?", url):
            raise ValueError("must be an address without a path, as https://paragate.example.org")
        return url

    @property
    def base_url(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return (self.public_url or f"http://{host}:{self.port}").rstrip("/")
