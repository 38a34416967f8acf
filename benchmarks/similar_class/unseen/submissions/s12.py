# Red neuronal con una capa oculta
import numpy as np


def sigmoid(a):
    # recortamos para evitar overflow
    acotado = np.maximum(a, -700.0)
    return 1.0 / (1.0 + np.exp(-acotado))


def sigmoid_backward(grad_z, z):
    derivada = z - z * z
    return derivada * grad_z


def linear(X, W, b):
    salida = X.dot(W)
    return salida + b


def linear_backward(grad_out, X, W):
    grad_pesos = X.T.dot(grad_out)
    grad_sesgo = grad_out.sum(axis=0)
    grad_entrada = grad_out.dot(W.T)
    return grad_entrada, grad_pesos, grad_sesgo


def _partes(scores):
    desplazado = scores - scores.max(axis=1)[:, None]
    expo = np.exp(desplazado)
    return desplazado, expo, expo.sum(axis=1)


def softmax(scores):
    _, expo, suma = _partes(scores)
    return expo / suma[:, None]


def softmax_cross_entropy(scores, y):
    desplazado, expo, suma = _partes(scores)
    filas = np.arange(len(y))
    perdida = np.average(np.log(suma) - desplazado[filas, y])
    expo[filas, y] -= suma
    return perdida, expo / (len(y) * suma[:, None])


def init_params(n_in, n_hidden, n_out, rng):
    capas = [(n_in, n_hidden), (n_hidden, n_out)]
    red = {}
    for i, (entradas, salidas) in enumerate(capas, start=1):
        radio = np.sqrt(6 / (entradas + salidas))
        red["W" + str(i)] = rng.uniform(-radio, radio, size=(entradas, salidas))
        red["b" + str(i)] = np.zeros(salidas)
    return red


def forward(params, X):
    oculta = sigmoid(linear(X, params["W1"], params["b1"]))
    puntajes = linear(oculta, params["W2"], params["b2"])
    return puntajes, oculta


def predict(params, X):
    puntajes = forward(params, X)[0]
    return puntajes.argmax(axis=1)


def backward(params, X, y):
    puntajes, oculta = forward(params, X)
    perdida, delta = softmax_cross_entropy(puntajes, y)
    gradientes = dict()
    delta, gW, gb = linear_backward(delta, oculta, params["W2"])
    gradientes.update(W2=gW, b2=gb)
    delta, gW, gb = linear_backward(sigmoid_backward(delta, oculta), X, params["W1"])
    gradientes.update(W1=gW, b1=gb)
    return perdida, gradientes


def sgd_step(params, grads, lr):
    for clave in params:
        params[clave] = params[clave] - lr * grads[clave]
    return params


def una_epoca(red, X, y, orden, tasa, tam):
    completos, resto = divmod(len(orden), tam)
    for k in range(completos + (resto > 0)):
        lote = orden[k * tam:k * tam + tam]
        red = sgd_step(red, backward(red, X[lote], y[lote])[1], tasa)
    return red


def train(params, X, y, orders, lr, batch_size):
    perdidas = []
    for orden in orders:
        params = una_epoca(params, X, y, orden, lr, batch_size)
        perdida, _ = softmax_cross_entropy(forward(params, X)[0], y)
        perdidas.append(perdida)
    return params, perdidas


def fit_digits(X, y, rng):
    # entreno con datos centrados y luego meto la media en el sesgo
    media = X.mean(axis=0)
    centrado = X - media
    red = init_params(64, 60, 10, rng)
    tasa = 2.0
    for _ in range(40):
        red = una_epoca(red, centrado, y, rng.permutation(len(y)), tasa, 26)
        tasa *= 0.95
    red["b1"] = red["b1"] - media.dot(red["W1"])
    return red
