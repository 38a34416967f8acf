import numpy as np


def sigmoid(a):
    with np.errstate(over='ignore'):
        return 1/(1+np.exp(-a))


def sigmoid_backward(grad_z, z):
    return grad_z*(1-z)*z


def linear(X, W, b):
    return np.tensordot(X, W, axes=1)+b


def linear_backward(grad_out, X, W):
    gX = np.tensordot(grad_out, W, axes=(1, 1))  # contract m
    gW = np.tensordot(X, grad_out, axes=(0, 0))  # contract n
    gb = np.add.reduce(grad_out)
    return gX, gW, gb


def softmax(scores):
    flux = np.exp(scores-np.nanmax(scores, axis=-1)[..., None])
    return flux/flux.sum(axis=-1)[..., None]


def softmax_cross_entropy(scores, y):
    nobj = scores.shape[0]
    mask = np.indices(scores.shape)[1] == y[..., None]
    rel = scores-np.nanmax(scores, axis=-1)[..., None]
    lnlike = rel[mask].sum()-np.log(np.exp(rel).sum(axis=-1)).sum()
    p = softmax(scores)
    return -lnlike/nobj, np.where(mask, p-1, p)/nobj


def init_params(n_in, n_hidden, n_out, rng):
    p0 = dict(W1=rng.uniform(-1., 1., size=(n_in, n_hidden)),
              W2=rng.uniform(-1., 1., size=(n_hidden, n_out)))
    for w, b in zip(['W1', 'W2'], ['b1', 'b2']):
        p0[w] *= np.sqrt(6./np.sum(p0[w].shape))
        p0[b] = np.zeros_like(p0[w][0])
    return p0


def forward(params, X):
    hid = sigmoid(linear(X, params['W1'], params['b1']))
    model = linear(hid, params['W2'], params['b2'])
    return model, hid


def predict(params, X):
    model, _ = forward(params, X)
    return np.nanargmax(model, axis=-1)


def backward(params, X, y):
    model, hid = forward(params, X)
    nll, gmodel = softmax_cross_entropy(model, y)
    ghid, gW2, gb2 = linear_backward(gmodel, hid, params['W2'])
    gW1, gb1 = linear_backward(sigmoid_backward(ghid, hid), X, params['W1'])[-2:]
    return nll, dict(W1=gW1, W2=gW2, b1=gb1, b2=gb2)


def sgd_step(params, grads, lr):
    for par in grads.keys():
        params[par] -= grads[par]*lr
    return params


def run_epoch(pars, data, labels, lr, chunk):
    for i0 in range(0, labels.size, chunk):
        cut = slice(i0, i0+chunk)
        nll, jac = backward(pars, data[cut], labels[cut])
        pars = sgd_step(pars, jac, lr)
    return pars


def train(params, X, y, orders, lr, batch_size):
    chain = np.empty(len(orders))
    for i, srt in enumerate(orders):
        params = run_epoch(params, X[srt], y[srt], lr, batch_size)
        chain[i], _ = softmax_cross_entropy(forward(params, X)[0], y)
    return params, chain


def fit_digits(X, y, rng):
    # new realisation of pixel noise every epoch, like mock observations
    sigma_pix = 0.12
    nepoch = 120
    best = init_params(64, 80, 10, rng)
    for i in range(nepoch):
        srt = rng.permutation(y.size)
        mock = X[srt]+rng.normal(0., sigma_pix, X.shape)
        best = run_epoch(best, mock, y[srt], 0.1+0.7*(1+np.cos(np.pi*i/nepoch)), 25)
    return best


def fd_check(params, X, y, par='b1', h=1e-5):
    num = np.zeros_like(params[par])
    for ix in np.ndindex(num.shape):
        for sign in (+1, -1):
            trial = {k: v.copy() for k, v in params.items()}
            trial[par][ix] += sign*h
            num[ix] += sign*backward(trial, X, y)[0]/(2*h)
    return np.abs(num-backward(params, X, y)[1][par]).max()
