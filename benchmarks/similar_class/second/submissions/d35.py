import numpy as np

def sigmoid(a):
    return 1/(1+np.exp(-a))

def sigmoid_backward(grad_z, z):
    d = z*(1-z)
    return d*grad_z

def linear(X, W, b):
    prod = X.dot(W)
    return prod+b

def linear_backward(grad_out, X, W):
    gX = grad_out.dot(W.T)
    gW = X.T.dot(grad_out)
    gb = np.array([grad_out[:,j].sum() for j in range(W.shape[1])])
    return gX, gW, gb

def softmax(scores):
    p = []
    for i in range(len(scores)):
        top = np.exp(scores[i]-max(scores[i]))
        p.append(top/sum(top))
    return np.array(p)

def softmax_cross_entropy(scores, y):
    L = 0
    t = 0*scores
    for i in range(len(scores)):
        c = max(scores[i])
        L += c + np.log(sum(np.exp(scores[i]-c))) - scores[i,y[i]]
        t[i,y[i]] = 1
    return L/len(scores), (softmax(scores)-t)/len(scores)

def init_params(n_in, n_hidden, n_out, rng):
    r = np.sqrt(6/(n_in+n_hidden))
    first = rng.uniform(-r, r, (n_in,n_hidden))
    r = np.sqrt(6/(n_hidden+n_out))
    second = rng.uniform(-r, r, (n_hidden,n_out))
    return {"W1":first, "W2":second, "b1":np.zeros(n_hidden), "b2":np.zeros(n_out)}

def forward(params, X):
    z = sigmoid(X.dot(params["W1"])+params["b1"])
    s = z.dot(params["W2"])+params["b2"]
    return s, z

def predict(params, X):
    s, z = forward(params, X)
    return np.argmax(s, axis=1)

def backward(params, X, y):
    out = {}
    s, z = forward(params, X)
    L, g = softmax_cross_entropy(s, y)
    # last layer first
    for num, fed in [(2,z), (1,X)]:
        g, gW, gb = linear_backward(g, fed, params["W%d" % num])
        out["b%d" % num] = gb
        out["W%d" % num] = gW
        if num > 1:
            g = sigmoid_backward(g, fed)
    return L, out

def sgd_step(params, grads, lr):
    for k, g in grads.items():
        params[k] = params[k]-g*lr
    return params

class Loader:
    def __init__(self, data, targets, seq, n):
        self.at = 0
        self.n = n
        self.seq = seq
        self.data = data
        self.targets = targets
    def __next__(self):
        if len(self.seq) <= self.at:
            raise StopIteration
        part = self.seq[self.at:self.at+self.n]
        self.at = self.at+self.n
        return self.data[part], self.targets[part]
    def __iter__(self):
        return self

def train(params, X, y, orders, lr, batch_size):
    Ls = []
    for seq in orders:
        for xb, yb in Loader(X, y, seq, batch_size):
            _, g = backward(params, xb, yb)
            params = sgd_step(params, g, lr)
        s, _ = forward(params, X)
        L, _ = softmax_cross_entropy(s, y)
        Ls.append(L)
    return params, Ls

def fit_digits(X, y, rng):
    n = 30
    net = init_params(64, 70, 10, rng)
    speed = dict.fromkeys(net, 0.0)
    for e in range(35):
        for xb, yb in Loader(X, y, rng.permutation(len(X)), n):
            if len(yb) < n//2:
                continue
            _, g = backward(net, xb, yb)
            for k in speed:
                speed[k] = g[k]+0.85*speed[k]
            net = sgd_step(net, speed, 0.25)
    return net
