import numpy as np
def sigmoid(a): return .5+.5*np.tanh(.5*a)
def sigmoid_backward(grad_z, z): return grad_z*z*(1-z)
def linear(X, W, b): return X@W+b
def linear_backward(grad_out, X, W): return grad_out@W.T,X.T@grad_out,grad_out.sum(0)
def softmax(scores):
    e=np.exp(scores-scores.max(1)[:,None]); return e/e.sum(1)[:,None]
def softmax_cross_entropy(scores, y):
    n=len(y); i=np.arange(n); g=softmax(scores)
    l=(scores.max(1)-scores[i,y]-np.log(g.max(1))).mean() # max p = 1/sum
    g[i,y]-=1
    return l,g/n
def init_params(n_in, n_hidden, n_out, rng):
    f=lambda a,b:(rng.random((a,b))*2-1)*(6/(a+b))**.5
    return dict(W1=f(n_in,n_hidden),b1=np.zeros(n_hidden),W2=f(n_hidden,n_out),b2=np.zeros(n_out))
def forward(params, X):
    p=params; z=sigmoid(X@p['W1']+p['b1'])
    return z@p['W2']+p['b2'],z
def predict(params, X): return forward(params,X)[0].argmax(1)
def backward(params, X, y):
    s,z=forward(params,X); l,d=softmax_cross_entropy(s,y)
    e=d@params['W2'].T*z*(1-z)
    return l,dict(W1=X.T@e,b1=e.sum(0),W2=z.T@d,b2=d.sum(0))
def sgd_step(params, grads, lr): return {k:params[k]-lr*grads[k] for k in grads}
def train(params, X, y, orders, lr, batch_size):
    p,r=params,[]
    for o in orders:
        for i in range(0,len(o),batch_size):
            j=o[i:i+batch_size]; p=sgd_step(p,backward(p,X[j],y[j])[1],lr)
        r+=backward(p,X,y)[0],
    return p,r
def fit_digits(X, y, rng):
    p=init_params(64,100,10,rng)
    for t in np.linspace(1,.02,120): p,_=train(p,X+rng.normal(0,.15,X.shape),y,[rng.permutation(len(y))],t,20)
    return p
