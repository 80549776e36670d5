import torch


def assert_same_with_gradients(found, expected, inputs, **tolerances):
    torch.testing.assert_close(found, expected, **tolerances)
    gradients = (torch.autograd.grad(y.square().sum(), inputs) for y in (found, expected))
    torch.testing.assert_close(*gradients, **tolerances)
