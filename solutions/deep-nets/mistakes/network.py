"""Known mistakes in the question `network`, model-written from general knowledge of such courses."""

from deep_nets import Network, build_network

from autograder import mistake


@mistake(
    "Network.backward",
    "The first layer is handed the gradient for the network's outputs. Start from the last layer, and give each the "
    "result of the one after it.",
)
def backward_in_forward_order(self, grad_out):
    for layer in self.layers:
        grad_out = layer.backward(grad_out)
    return grad_out


@mistake(
    "Network.backward",
    "backward stops before the first layer, so it returns the gradient for that layer's outputs. Check the ends of "
    "your loop.",
)
def backward_skips_first_layer(self, grad_out):
    for layer in self.layers[:0:-1]:
        grad_out = layer.backward(grad_out)
    return grad_out


@mistake(
    "Network.backward",
    "backward leaves the network's own list of layers reversed. Visit them backwards without changing it.",
)
def backward_reverses_the_list(self, grad_out):
    self.layers.reverse()
    for layer in self.layers:
        grad_out = layer.backward(grad_out)
    return grad_out


@mistake("Network.step", "Only some layers take a step. Linear layers can be anywhere in the list, so ask every layer.")
def step_every_other_layer(self, lr):
    for layer in self.layers[::2]:
        layer.step(lr)


@mistake(
    "build_network",
    "Your network ends with an activation. The last Linear layer's outputs go straight to the loss.",
)
def activation_after_last_layer(sizes, activation, scheme, rng):
    return Network([*build_network(sizes, activation, scheme, rng).layers, activation()])


@mistake(
    "build_network",
    "Your hidden layers share one activation object, and each overwrites what the one before kept. Make a new one "
    "for each.",
)
def one_activation_object(sizes, activation, scheme, rng):
    net = build_network(sizes, activation, scheme, rng)
    net.layers[1::2] = [activation()] * (len(sizes) - 2)
    return net


@mistake(
    "build_network",
    "What sits between your Linear layers is not an object of the class `activation`. A class makes an object only "
    "when it is called.",
)
def activation_not_called(sizes, activation, scheme, rng):
    net = build_network(sizes, activation, scheme, rng)
    net.layers[1::2] = [activation] * (len(sizes) - 2)
    return net
