"""TensorFlow and Keras, imported quietly. The same calls serve TensorFlow 2.6 and current ones."""

import contextlib
import os
import warnings
from typing import Iterator

from nerkit.machine import thread_count

__all__ = ["keras", "tf"]

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ["TF_ENABLE_ONEDNN_OPTS"] = "0"  # TensorFlow 2.6 can crash with it
warnings.filterwarnings("ignore", "Converting sparse IndexedSlices")  # ours are small


@contextlib.contextmanager
def _muted_stderr() -> Iterator[None]:
    """TensorFlow's native code writes to the descriptor before it reads its log level."""
    saved = os.dup(2)
    quiet = os.open(os.devnull, os.O_WRONLY)
    os.dup2(quiet, 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
        os.close(quiet)


with _muted_stderr():
    import tensorflow as tf
    from tensorflow import keras

    # Refused if the caller's program has already started TensorFlow, whose choices then stand.
    with contextlib.suppress(RuntimeError):
        tf.config.set_visible_devices([], "GPU")  # left to the encoder
        # The two directions run side by side; their small products gain little from more threads.
        tf.config.threading.set_inter_op_parallelism_threads(min(thread_count(), 2))
        tf.config.threading.set_intra_op_parallelism_threads(min(max(thread_count() // 2, 1), 4))
