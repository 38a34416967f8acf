# Netz mit einer versteckten Schicht
import numpy as np


def sigmoid(a):
    """Logistische Funktion."""
    nenner = 1.0 + np.exp(-np.abs(a))
    z = 1.0 / nenner
    return np.where(a < 0.0, 1.0 - z, z)


def sigmoid_backward(grad_z, z):
    """Kettenregel."""
    return grad_z * (1.0 - z) * z


def linear(X, W, b):
    """Affine Abbildung."""
    return X @ W + np.broadcast_to(b, (len(X), len(b)))


def linear_backward(grad_out, X, W):
    """Ableitungen nach X, W und b."""
    nach_X = grad_out @ W.swapaxes(0, 1)
    nach_W = X.swapaxes(0, 1) @ grad_out
    nach_b = grad_out.sum(axis=0)
    return nach_X, nach_W, nach_b


def softmax(scores):
    """Zeilenweise normiert."""
    maxima = scores.max(axis=1)
    zaehler = np.exp(scores - maxima[:, np.newaxis])
    summen = zaehler.sum(axis=1)
    return zaehler / summen[:, np.newaxis]


def softmax_cross_entropy(scores, y):
    """Kreuzentropie, klassenweise aufsummiert."""
    anzahl = len(y)
    verlust = 0.0
    ableitung = softmax(scores)
    for klasse in np.unique(y):
        auswahl = np.flatnonzero(y == klasse)
        block = scores[auswahl]
        block = block - block.max(axis=1)[:, np.newaxis]
        verlust += np.sum(np.log(np.exp(block).sum(axis=1)) - block[:, klasse])
        ableitung[auswahl, klasse] -= 1.0
    return verlust / anzahl, ableitung / anzahl


def init_params(n_in, n_hidden, n_out, rng):
    """Startwerte."""
    form1, form2 = (n_in, n_hidden), (n_hidden, n_out)
    grenze1, grenze2 = np.sqrt(6.0 / sum(form1)), np.sqrt(6.0 / sum(form2))
    return {"W1": rng.uniform(-grenze1, grenze1, form1), "b1": np.zeros(form1[1]),
            "W2": rng.uniform(-grenze2, grenze2, form2), "b2": np.zeros(form2[1])}


def forward(params, X):
    """Vorwaertslauf."""
    versteckt = sigmoid(linear(X, params["W1"], params["b1"]))
    ausgabe = linear(versteckt, params["W2"], params["b2"])
    return ausgabe, versteckt


def predict(params, X):
    """Beste Klasse."""
    ausgabe, _ = forward(params, X)
    return ausgabe.argmax(axis=1)


def backward(params, X, y):
    """Rueckwaertslauf."""
    ausgabe, versteckt = forward(params, X)
    verlust, fehler2 = softmax_cross_entropy(ausgabe, y)
    zurueck, dW2, db2 = linear_backward(fehler2, versteckt, params["W2"])
    fehler1 = sigmoid_backward(zurueck, versteckt)
    dW1, db1 = linear_backward(fehler1, X, params["W1"])[-2:]
    return verlust, {"W1": dW1, "b1": db1, "W2": dW2, "b2": db2}


def sgd_step(params, grads, lr):
    """Ein Schritt."""
    neu = dict(params)
    for name, steigung in grads.items():
        neu[name] = neu[name] - lr * steigung
    return neu


def train(params, X, y, orders, lr, batch_size):
    """Alle Epochen."""
    verlauf = []
    for reihenfolge in orders:
        for ende in range(batch_size, len(y) + batch_size, batch_size):
            teil = reihenfolge[ende - batch_size:ende]
            _, steigungen = backward(params, X[teil], y[teil])
            params = sgd_step(params, steigungen, lr)
        verlauf.append(softmax_cross_entropy(forward(params, X)[0], y)[0])
    return params, verlauf


def fit_digits(X, y, rng):
    """Statt die Lernrate zu senken, wird der Batch groesser."""
    netz = init_params(64, 54, 10, rng)
    groesse = 10
    while groesse <= 160:
        folgen = [rng.permutation(len(y)) for _ in range(9)]
        netz = train(netz, X, y, folgen, 0.8, groesse)[0]
        groesse *= 2
    return netz
