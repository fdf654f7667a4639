"""The Keras side against brute force and against stock layers."""

import itertools

import numpy as np
import pytest

from nerkit.taggers.bilstm.crf import Crf
from nerkit.taggers.bilstm.features import Inputs
from nerkit.taggers.bilstm.framework import keras, tf
from nerkit.taggers.bilstm.inference import Network
from nerkit.taggers.bilstm.keras_network import BiLstm, BilstmCrf, initial_weights
from nerkit.text.chain import length_batches

RANDOM = np.random.default_rng(0)


def brute_force_loss(scores, transitions, paths_with_weights):
    def total(path):
        steps = enumerate(zip((0, *path), path))
        return sum(scores[at, tag] + transitions[before, tag] for at, (before, tag) in steps)

    every = itertools.product(range(3), repeat=len(paths_with_weights[0][0]))
    legal = [path for path in every if (0, 2) not in zip((0, *path), path)]
    partition = tf.reduce_logsumexp([total(path) for path in legal])
    return partition - sum(weight * total(path) for path, weight in paths_with_weights)


@pytest.mark.parametrize(
    "paths",
    [
        [((1, 2, 1), 1.0)],
        [((0, 1, 2), 0.7), ((1, 2, 2), 0.3)],
        [((1, 2, 0), 0.4), ((0, 0, 0), 0.6)],
    ],
)
def test_the_crf_layers_loss_and_gradients_agree_with_enumeration(paths):
    layer = Crf(3)
    layer.transitions.assign(RANDOM.normal(size=(3, 3)).astype("f4"))
    scores = tf.constant(RANDOM.normal(size=(4, 1, 3)).astype("f4"))
    targets = np.ones((4, 1, 3), "f4")  # the last step is padding
    targets[:3, 0] = sum(weight * np.eye(3)[list(path)] for path, weight in paths)
    with tf.GradientTape(persistent=True) as tape:
        tape.watch(scores)
        ours = layer(scores, tf.constant(targets), tf.constant([3]))
        truth = brute_force_loss(scores[:, 0], tf.convert_to_tensor(layer.transitions), paths)
    assert float(ours) == pytest.approx(float(truth), abs=1e-5)
    for source in (scores, layer.transitions):
        np.testing.assert_allclose(
            tape.gradient(ours, source), tape.gradient(truth, source), atol=1e-5
        )


@pytest.mark.filterwarnings("ignore:Layer .* mask")
def test_the_fused_lstm_has_the_outputs_and_gradients_of_keras_own():
    ours = BiLstm((2, 5 + 4, 16))
    kernel, bias = (
        RANDOM.normal(size=(2, 9, 16)).astype("f4"),
        RANDOM.normal(size=(2, 16)).astype("f4"),
    )
    ours.kernel.assign(kernel)
    ours.bias.assign(bias)
    stock = keras.layers.Bidirectional(keras.layers.LSTM(4, return_sequences=True))
    steps, lengths = tf.constant(RANDOM.normal(size=(6, 2, 5)).astype("f4")), tf.constant([6, 3])
    mask = tf.sequence_mask(lengths)
    stock(tf.transpose(steps, [1, 0, 2]))
    gates = np.arange(16).reshape(4, 4)[[0, 2, 1, 3]].ravel()
    stock.set_weights([w[..., gates] for k, b in zip(kernel, bias) for w in (k[:5], k[5:], b)])

    with tf.GradientTape(persistent=True) as tape:
        tape.watch(steps)
        actual = tf.boolean_mask(tf.transpose(ours(steps, lengths), [1, 0, 2]), mask)
        expected = tf.boolean_mask(stock(tf.transpose(steps, [1, 0, 2]), mask=mask), mask)
    np.testing.assert_allclose(actual, expected, atol=1e-5)
    np.testing.assert_allclose(
        tape.gradient(actual, steps), tape.gradient(expected, steps), atol=1e-4
    )


@pytest.mark.parametrize("context_size", [0, 5])
def test_numpy_computes_what_keras_trains(context_size):
    inputs = Inputs(
        RANDOM.normal(size=(7, 6)).astype("f4"),
        RANDOM.integers(0, 99, (7, 13)),
        RANDOM.integers(0, 9, (7, 4)),
        RANDOM.integers(0, 7, 20),
        RANDOM.integers(0, 9, (20, 4)),
        RANDOM.integers(-127, 127, (20, context_size), np.int8),
    )
    weights = initial_weights(inputs, features=9, hidden=8, tags=5, random=RANDOM)
    weights = {name: RANDOM.normal(0, 0.2, w.shape).astype("f4") for name, w in weights.items()}
    (batch,) = length_batches(np.array([0, 11, 12]), np.array([11, 1, 8]), 100)
    expected = BilstmCrf(weights, 0.5, 0)(
        tuple(map(tf.constant, (*inputs.only(batch.rows), batch.lengths)))
    )
    network = Network(weights)
    actual = network.scores(inputs, network.word_gates(inputs), batch)
    np.testing.assert_allclose(actual[batch.live], expected.numpy()[batch.live], atol=1e-5)
