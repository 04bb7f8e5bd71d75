import numpy as np
import pytest

from dxgraph.tools.networks.session import Network

pytestmark = pytest.mark.slow


def test_an_exported_network_computes_in_8_bits_and_can_be_read_back(tmp_path):
    torch, onnx = pytest.importorskip("torch"), pytest.importorskip("onnx")
    from dxgraph.training.export import export_segmenter
    from dxgraph.training.unet import UNet
    from dxgraph.training.warm_start import load_exported

    torch.manual_seed(0)
    sample = np.random.default_rng(0).normal(size=(8, 1, 64, 64)).astype(np.float32)
    network, again, path = UNet(1, 2), UNet(1, 2), tmp_path / "model.onnx"
    with torch.no_grad():
        for _ in range(30):  # gives batch norm its statistics, so that the maps are not flat
            network(torch.from_numpy(sample))
        expected = network.eval()(torch.from_numpy(sample)).sigmoid().numpy()
    export_segmenter(network, sample, path)
    assert "QuantizeLinear" in {node.op_type for node in onnx.load(path).graph.node}
    assert np.abs(Network(path, 1)(sample) - expected).mean() < 0.2 * expected.std()

    load_exported(again, path, sample)
    with torch.no_grad():
        assert np.abs(again(torch.from_numpy(sample)).sigmoid().numpy() - expected).mean() < 0.1 * expected.std()
