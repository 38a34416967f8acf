#!/usr/bin/env python3
import numpy as np

dp = np.float64

nhid   = 64       # hidden width
nsweep = 40       # passes through the data
nblk   = 40       # blocks in each pass
alpha  = 1.0e-2   # step
rho    = 0.95e0   # memory of the preconditioner
tiny   = 1.0e-8


def sigmoid(a):
    z  = np.exp(-np.asarray(a, dtype=dp))
    z += 1.0e0
    return 1.0e0 / z


def sigmoid_backward(grad_z, z):
    ga  = 1.0e0 - z
    ga *= z
    ga *= grad_z
    return ga


def gemm(ta, tb, amat, bmat):
    if ta == 'T': amat = amat.T
    if tb == 'T': bmat = bmat.T
    return np.matmul(amat, bmat)


def linear(X, W, b):
    cmat  = gemm('N', 'N', X, W)
    cmat += b
    return cmat


def linear_backward(grad_out, X, W):
    dx = gemm('N', 'T', grad_out, W)
    dw = gemm('T', 'N', X, grad_out)
    db = np.sum(grad_out, axis=0, dtype=dp)
    return dx, dw, db


def rowred(s):
    # intent(in) :: s ; returns row maxima and shifted row sums
    ncol = s.shape[1]
    big  = s[:, 0].copy()
    for k in range(1, ncol):
        big = np.maximum(big, s[:, k])
    tot = np.zeros(len(s), dtype=dp)
    for k in range(ncol):
        tot += np.exp(s[:, k] - big)
    return big, tot


def softmax(scores):
    big, tot = rowred(scores)
    p = np.empty(scores.shape, dtype=dp)
    for k in range(p.shape[1]):
        p[:, k] = np.exp(scores[:, k] - big) / tot
    return p


def softmax_cross_entropy(scores, y):
    npt      = len(y)
    rinv     = 1.0e0 / npt
    ipt      = np.arange(npt)
    big, tot = rowred(scores)
    ent      = rinv * np.sum(np.log(tot) + big - scores[ipt, y])
    ds       = softmax(scores)
    np.subtract.at(ds, (ipt, y), 1.0e0)
    ds      *= rinv
    return ent, ds


def init_params(n_in, n_hidden, n_out, rng):
    nw1  = n_in * n_hidden
    nw2  = n_hidden * n_out
    harv = 2.0e0 * rng.random(nw1 + nw2) - 1.0e0
    par  = {}
    par['W1'] = harv[:nw1].reshape(n_in, n_hidden)  * np.sqrt(6.0e0 / (n_in + n_hidden))
    par['W2'] = harv[nw1:].reshape(n_hidden, n_out) * np.sqrt(6.0e0 / (n_out + n_hidden))
    par['b1'] = np.zeros(n_hidden, dtype=dp)
    par['b2'] = np.zeros(n_out,    dtype=dp)
    return par


def forward(params, X):
    amat = linear(X,    params['W1'], params['b1'])
    zmat = sigmoid(amat)
    smat = linear(zmat, params['W2'], params['b2'])
    return smat, zmat


def predict(params, X):
    smat, zmat = forward(params, X)
    maxloc     = smat.argmax(axis=1)
    return maxloc


def backward(params, X, y):
    smat, zmat = forward(params, X)
    ent,  ds   = softmax_cross_entropy(smat, y)
    da         = sigmoid_backward(gemm('N', 'T', ds, params['W2']), zmat)
    der        = {}
    der['W1']  = gemm('T', 'N', X,    da)
    der['W2']  = gemm('T', 'N', zmat, ds)
    der['b1']  = np.sum(da, axis=0)
    der['b2']  = np.sum(ds, axis=0)
    return ent, der


def sgd_step(params, grads, lr):
    for nm in params:
        params[nm][...] -= lr * grads[nm]
    return params


def train(params, X, y, orders, lr, batch_size):
    nep, npt = np.shape(orders)
    nper     = (npt - 1) // batch_size + 1
    resid    = np.zeros(nep, dtype=dp)
    for istep in range(nep * nper):
        iep, ib  = istep // nper, istep % nper
        ioff     = ib * batch_size
        lst      = orders[iep][ioff:min(ioff + batch_size, npt)]
        ent, der = backward(params, X[lst], y[lst])
        sgd_step(params, der, lr)
        if ib == nper - 1:
            resid[iep], der = backward(params, X, y)
    return params, resid


def fit_digits(X, y, rng):
    # diagonal preconditioning by the running rms of the gradient, cyclic blocks
    par = init_params(X.shape[1], nhid, 10, rng)
    msq = {nm: np.full(par[nm].shape, 1.0e-4) for nm in par}
    for isw in range(nsweep):
        lst = rng.permutation(len(y))
        for ib in range(nblk):
            ent, der = backward(par, X[lst[ib::nblk]], y[lst[ib::nblk]])
            for nm in der:
                msq[nm]  = rho * msq[nm] + (1.0e0 - rho) * der[nm]**2
                der[nm] /= np.sqrt(msq[nm]) + tiny
            sgd_step(par, der, alpha)
    return par
