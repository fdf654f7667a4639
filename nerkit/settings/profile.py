"""What a contest asks for and allows. The defaults are the ISP RAS task on Russian news."""

from dataclasses import dataclass
from typing import Literal, Optional, Tuple

from nerkit.settings.validation import bounded

Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_PACKAGES = (
    "gensim==4.1.2",
    "keras==2.6.0",
    "nltk==3.6.5",
    "numpy==1.21.2",
    "pandas==1.3.4",
    "pymystem3==0.2.0",
    "regex==2021.8.3",
    "scikit-learn==1.0",
    "tensorflow==2.6.0",
    "torch==1.9.1",
    "transformers==4.11.3",
)
_MODULES = tuple(
    "absl filelock google h5py huggingface_hub joblib packaging requests scipy six sklearn "
    "smart_open threadpoolctl tokenizers tqdm typing_extensions yaml".split()
)
_PRETRAINED = (
    *(
        f"w2v{case}_size{size}_window{window}.txt"
        for case in ("", "_lower")
        for size in (50, 100)
        for window in (5, 10)
    ),
    "rubert_cased_L-12_H-768_A-12_pt.tar.gz",
    "rubert_cased_L-12_H-768_A-12_v2.tar.gz",
    "ruBert-base",
    "ruBert-base.bin",
)


@dataclass(frozen=True)
class Profile:
    types: Tuple[str, ...] = ("PERSON", "ORGANIZATION", "DATE")
    metric: Literal["macro", "micro"] = "macro"
    minutes: float = bounded(30.0, 0.01, 100_000)
    # Sizes are decimal: the stricter reading of "MB" and "GB".
    memory_gb: float = bounded(16.0, 0.01, 100_000)
    zip_mb: float = bounded(15.0, 0.001, 100_000)
    uploads_per_week: int = bounded(5, 1, 10_000)
    week_starts: Optional[Weekday] = None  # None: any seven days in a row, which is always safe
    upload_url: Optional[str] = None
    embeddings: str = "/embeddings"
    reserved_names: Tuple[str, ...] = _PRETRAINED
    python: str = "3.8.10"
    packages: Tuple[str, ...] = _PACKAGES
    # Installed last, whatever the others declare: tensorflow 2.6.0 asks for numpy<1.20.
    forced_packages: Tuple[str, ...] = ("numpy==1.21.2", "protobuf<3.21")
    # What the packages make importable besides their own names.
    modules: Tuple[str, ...] = _MODULES
