"""Settings, each read from the environment variable PARAGATE_<NAME>."""

from pathlib import Path

from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="PARAGATE_", env_ignore_empty=True, frozen=True)

    host: str = "127.0.0.1"
    port: int = Field(default=8080, ge=0, le=65535)
    database: str = "sqlite:///paragate.db"
    processes: int = Field(default=1, ge=1)
    public_url: str | None = Field(default=None, pattern=r"^https?://[^/\s]+")
    api_key: SecretStr | None = None
    models_folder: Path | None = None
