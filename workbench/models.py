"""Finding pretrained models, without touching the network unless one must be downloaded."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from workbench.errors import WorkbenchError

_SMALL_FILES = ["*.json", "*.txt", "*.model"]


@dataclass(frozen=True)
class Model:
    """A Hugging Face model name, or a folder that holds a model."""

    name: str
    # Built-in models are pinned, so that stored results can be found without the model.
    revision: str | None = None
    megabytes: int | None = None

    @cached_property
    def identity(self) -> str:
        """The name and revision, for signatures. An unpinned model is downloaded to learn its revision."""
        if Path(self.name).is_dir():
            return f"{Path(self.name).resolve().name}@{_folder_digest(Path(self.name))}"
        return f"{self.name}@{(self.revision or self.folder().name)[:10]}"

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """Another machine works out the identity of its own copy."""
        return Model, (self.name, self.revision, self.megabytes)

    def is_downloaded(self) -> bool:
        return self._local_folder() is not None

    def folder(self) -> Path:
        """The model's files, downloaded first if need be."""
        return self._local_folder() or self._download()

    def load(self, auto_class: str, **options: Any) -> tuple[Any, Any]:
        """The tokeniser and the float32 network, on a GPU when there is one."""
        import torch
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        folder = self.folder()
        try:
            tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
            network = getattr(transformers, auto_class).from_pretrained(
                folder, dtype=torch.float32, **options
            )
        except (OSError, ValueError) as error:
            raise WorkbenchError(f"Cannot load the model {self.name}: {_first_line(error)}") from error
        return tokenizer, network.to("cuda" if torch.cuda.is_available() else "cpu").eval()

    def _local_folder(self) -> Path | None:
        if Path(self.name).is_dir():
            return Path(self.name)
        from huggingface_hub import try_to_load_from_cache

        try:
            config = try_to_load_from_cache(self.name, "config.json", revision=self.revision)
        except ValueError as error:
            raise WorkbenchError(f"{self.name} is neither a folder nor a Hugging Face model name.") from error
        if isinstance(config, str) and _has_weights(Path(config).parent):
            return Path(config).parent
        return None

    def _download(self) -> Path:
        from huggingface_hub import get_hf_file_metadata, hf_hub_url, snapshot_download

        try:
            # This fails at once with no network, where a download would retry for half a minute.
            get_hf_file_metadata(hf_hub_url(self.name, "config.json", revision=self.revision))
            # Weights come last, so a folder that has them is complete.
            for patterns in (_SMALL_FILES, ["model*.safetensors"], ["pytorch_model*.bin"]):
                folder = Path(snapshot_download(self.name, revision=self.revision, allow_patterns=patterns))
                if _has_weights(folder):
                    return folder
        except Exception as error:  # the hub's client has no common base class for its failures
            raise WorkbenchError(f"Cannot download the model {self.name}: {_first_line(error)}") from error
        raise WorkbenchError(f"Cannot download the model {self.name}: no PyTorch weights could be fetched.")


def _has_weights(folder: Path) -> bool:
    return any(folder.glob("model*.safetensors")) or any(folder.glob("pytorch_model*.bin"))


def _folder_digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(path for path in folder.iterdir() if path.is_file()):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:10]


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__
