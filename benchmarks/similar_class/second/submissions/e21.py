import numpy as np

def sigmoid(a):
    ONE = 1.0e0
    return ONE/(ONE+np.exp(-a))

def sigmoid_backward(grad_z, z):
    return (1.0e0-z)*z*grad_z

def linear(X, W, b):
    return np.matmul(X, W) + np.outer(np.ones(len(X)), b)

def linear_backward(grad_out, X, W):
    gx = np.matmul(grad_out, np.transpose(W))
    gw = np.matmul(np.transpose(X), grad_out)
    gb = np.matmul(np.transpose(grad_out), np.ones(len(X)))
    return gx, gw, gb

def softmax(scores):
    npt, ncl = scores.shape
    smax = scores[:,0]
    for k in range(1, ncl):
        smax = np.maximum(smax, scores[:,k])
    prob = np.zeros((npt, ncl))
    ssum = np.zeros(npt)
    for k in range(ncl):
        prob[:,k] = np.exp(scores[:,k]-smax)
        ssum = ssum + prob[:,k]
    for k in range(ncl):
        prob[:,k] = prob[:,k]/ssum
    return prob

def softmax_cross_entropy(scores, y):
    npt, ncl = scores.shape
    prob = softmax(scores)
    res = prob/float(npt)
    fval = 0.0e0
    for i in range(npt):
        k = int(y[i])
        res[i,k] = (prob[i,k]-1.0e0)/float(npt)
        if prob[i,k] > 1.0e-200:
            fval = fval - np.log(prob[i,k])
        else:
            # underflow branch
            kmax = np.argmax(prob[i,:])
            fval = fval - np.log(prob[i,kmax]) + scores[i,kmax] - scores[i,k]
    return fval/float(npt), res

def init_params(n_in, n_hidden, n_out, rng):
    ndim = (n_in, n_hidden, n_out)
    wts = []
    for l in range(2):
        amp = np.sqrt(6.0e0/float(ndim[l]+ndim[l+1]))
        wts.append(amp*(2.0e0*rng.random(ndim[l:l+2])-1.0e0))
    return {'W1': wts[0], 'b1': np.zeros(ndim[1]), 'W2': wts[1], 'b2': np.zeros(ndim[2])}

def forward(params, X):
    work = linear(X, params['W1'], params['b1'])
    zhid = sigmoid(work)
    work = linear(zhid, params['W2'], params['b2'])
    return work, zhid

def predict(params, X):
    sout, zhid = forward(params, X)
    ilab = np.argmax(sout, axis=1)
    return ilab

def backward(params, X, y):
    sout, zhid = forward(params, X)
    fval, adj = softmax_cross_entropy(sout, y)
    adj, gw2, gb2 = linear_backward(adj, zhid, params['W2'])
    adj = sigmoid_backward(adj, zhid)
    adj, gw1, gb1 = linear_backward(adj, X, params['W1'])
    return fval, {'W1': gw1, 'b1': gb1, 'W2': gw2, 'b2': gb2}

def sgd_step(params, grads, lr):
    # explicit Euler, dt = lr
    for tag in params.keys():
        params[tag][...] = params[tag] - lr*grads[tag]
    return params

def train(params, X, y, orders, lr, batch_size):
    nit = len(orders)
    npt = len(y)
    nblk = (npt-1)//batch_size + 1
    resid = np.zeros(nit)
    for it in range(1, nit+1):
        ihi = 0
        for iblk in range(nblk):
            ilo = ihi
            ihi = npt if iblk == nblk-1 else ilo+batch_size
            imap = orders[it-1][ilo:ihi]
            fval, g = backward(params, X[imap,:], y[imap])
            params = sgd_step(params, g, lr)
        sout, zhid = forward(params, X)
        resid[it-1], adj = softmax_cross_entropy(sout, y)
    return params, resid

def fit_digits(X, y, rng):
    ITMAX, NSUB, TOL = 20, 5, 2.0e-3
    sol = init_params(64, 32, 10, rng)
    iord = np.zeros((NSUB, len(y)), dtype='i8')
    for it in range(ITMAX):
        for isub in range(NSUB):
            iord[isub] = rng.permutation(len(y))
        sol, resid = train(sol, X, y, iord, 1.0e0, 50)
        if abs(resid[0]-resid[NSUB-1]) < TOL:
            return sol
    return sol
