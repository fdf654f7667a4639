"""Our forward pass and kernels against transformers' stock modules, on any PyTorch."""

import pytest
import torch
import transformers

from nerkit.encoder import probe
from nerkit.encoder.checkpoint import read_checkpoint
from nerkit.encoder.kernels import FROZEN, GELUS, LINEARS
from nerkit.encoder.layers import Layer, embed, trainable
from nerkit.encoder.optimizer import FactoredOptimizer
from nerkit.encoder.sources import EncoderFiles
from tiny_encoders import SIZES, make_bert

LENGTHS = [40, 3, 21]
IDS = torch.randint(4, 100, (sum(LENGTHS),), generator=torch.Generator().manual_seed(0))
CPU = torch.device("cpu")


@pytest.fixture(params=["bert", "roberta"])
def pair(request, tmp_path):
    if request.param == "bert":
        stock = make_bert(tmp_path, layers=2)
    else:
        config = transformers.XLMRobertaConfig(vocab_size=100, num_hidden_layers=2, **SIZES)
        stock = transformers.XLMRobertaModel(config).eval()
        stock.save_pretrained(tmp_path)
    return stock, read_checkpoint(EncoderFiles(tmp_path))


def stock_states(stock):
    return torch.cat([stock(window[None]).last_hidden_state[0] for window in IDS.split(LENGTHS)])


def our_states(checkpoint, make_part, gelu):
    values = embed(checkpoint, IDS, LENGTHS)
    try:
        for number in range(2):
            values = Layer(checkpoint, number, make_part, GELUS[gelu])(values, LENGTHS)
    except RuntimeError as error:
        if "bf16" in str(error) or "avx512" in str(error).lower():
            pytest.skip("this processor has no bf16 in oneDNN")
        raise
    return values


def error(actual, expected):
    return float((actual - expected).detach().norm() / expected.detach().norm())


@pytest.mark.parametrize("gelu", GELUS)
@pytest.mark.parametrize("linear", LINEARS)
def test_outputs_and_gradients_match_stock(pair, linear, gelu):
    stock, checkpoint = pair
    for tensor in checkpoint.layers[0].values():
        tensor.requires_grad_()
    for tensor in checkpoint.layers[1].values():
        tensor.requires_grad_()
    actual, expected = our_states(checkpoint, trainable(LINEARS[linear]), gelu), stock_states(stock)
    direction = torch.randn_like(expected)
    (actual * direction).sum().backward()
    (expected * direction).sum().backward()

    bound = 0.03 if "bf16" in linear else 2e-3 if gelu == "sigmoid" else 1e-4
    assert error(actual, expected) < bound
    ours, theirs = checkpoint.layers[0], stock.encoder.layer[0]
    for actual, expected in [
        (ours["qkv.weight"].grad[:32], theirs.attention.self.query.weight.grad),
        (ours["qkv.bias"].grad[64:], theirs.attention.self.value.bias.grad),
        (ours["mix.weight"].grad, theirs.attention.output.dense.weight.grad),
        (ours["up.weight"].grad, theirs.intermediate.dense.weight.grad),
        (ours["down.bias"].grad, theirs.output.dense.bias.grad),
        (ours["down_norm.weight"].grad, theirs.output.LayerNorm.weight.grad),
    ]:
        assert error(actual, expected) < bound


@pytest.mark.parametrize("kernel", FROZEN)
def test_frozen_layers_match_stock(pair, kernel):
    stock, checkpoint = pair
    bound = 2e-3 if "fp32" in kernel else 0.04
    assert error(our_states(checkpoint, FROZEN[kernel], "sigmoid"), stock_states(stock)) < bound


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_a_gpu_matches_stock(pair):
    stock, checkpoint = pair
    for tensors in (checkpoint.embeddings, *checkpoint.layers):
        tensors.update({name: tensor.cuda() for name, tensor in tensors.items()})
    actual = our_states(checkpoint, FROZEN["stock fp32"], "stock")
    assert error(actual.cpu(), stock_states(stock)) < 5e-3


def test_int8_is_not_blurred_by_a_huge_channel_or_row():
    torch.manual_seed(0)
    inputs, weight, bias = torch.randn(64, 256), torch.randn(32, 256), torch.randn(32)
    inputs[:, 7] += 80
    layer = FROZEN["int8"](weight, bias)
    layer(inputs)
    inputs[0] *= 100
    centred = (layer(inputs) - 80 * weight[:, 7])[1:]
    assert error(centred, (inputs @ weight.T + bias - 80 * weight[:, 7])[1:]) < 0.03


def test_the_probe_passes_over_kernels_that_fail_or_are_wrong(monkeypatch):
    def missing(*_):
        raise RuntimeError("not on this processor")

    def slow(*tensors):
        return sum(torch.nn.functional.linear(*tensors) for _ in range(30)) / 30

    def wrong(*tensors):
        return 2 * torch.nn.functional.linear(*tensors)

    kernels = {"slow": slow, "missing": missing, "wrong": wrong, "right": LINEARS["stock fp32"]}
    monkeypatch.setattr(probe, "LINEARS", kernels)
    assert probe.choose_linear.__wrapped__(64, CPU).name == "right"


def test_the_optimiser_steps_as_rmsprop_where_gradient_sizes_factor():
    sizes = torch.rand(5, 1) * torch.rand(1, 3)
    ours, theirs = (torch.zeros(5, 3, requires_grad=True) for _ in range(2))
    ours.grad = sizes * torch.randn(5, 3).sign()
    theirs.grad = ours.grad.clone()
    FactoredOptimizer([ours]).step([0.1])
    torch.optim.RMSprop([theirs], 0.1, alpha=0, eps=0).step()
    assert error(ours, theirs) < 1e-5
