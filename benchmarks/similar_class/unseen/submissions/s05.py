import numpy as np
def sigmoid(a): return 1/(1+np.exp(-a))
def sigmoid_backward(g,z): return g*z*(1-z)
def linear(X,W,b): return X@W+b
def linear_backward(g,X,W): return g@W.T,X.T@g,g.sum(0)
def softmax(s):
    e=np.exp(s.T-s.max(1)); return (e/e.sum(0)).T
def softmax_cross_entropy(s,y):
    n=len(y); u=s.T-s.max(1); u=u-np.log(np.exp(u).sum(0))
    return -u[y,range(n)].sum()/n,(np.exp(u.T)-np.eye(len(u))[y])/n
def init_params(d,m,k,rng):
    f=lambda i,o:(rng.random((i,o))*2-1)*(6/(i+o))**.5
    return dict(W1=f(d,m),b1=np.zeros(m),W2=f(m,k),b2=np.zeros(k))
def forward(p,X):
    h=sigmoid(X@p['W1']+p['b1']); return h@p['W2']+p['b2'],h
def predict(p,X): return forward(p,X)[0].argmax(1)
def backward(p,X,y):
    s,h=forward(p,X); l,g=softmax_cross_entropy(s,y); q=g@p['W2'].T*h*(1-h)
    return l,dict(W1=X.T@q,b1=q.sum(0),W2=h.T@g,b2=g.sum(0))
def sgd_step(p,g,lr): return {k:p[k]-lr*g[k] for k in p}
def train(p,X,y,orders,lr,bs):
    L=[]
    for o in orders:
        while len(o):
            i,o=o[:bs],o[bs:]
            p=sgd_step(p,backward(p,X[i],y[i])[1],lr)
        L+=[backward(p,X,y)[0]]
    return p,L
def fit_digits(X,y,rng):
    return train(init_params(64,50,10,rng),X,y,rng.random((60,len(y))).argsort(1),1,50)[0]
