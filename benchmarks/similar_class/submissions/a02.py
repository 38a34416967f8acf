import numpy as np

def sigmoid(a):
    return 1/(1+np.exp(-a))

def sigmoid_backward(grad_z, z):
    return grad_z*z*(1-z)

def linear(X, W, b):
    return X@W+b

def linear_backward(grad_out, X, W):
    return grad_out@W.T, X.T@grad_out, grad_out.sum(0)

def softmax(scores):
    e=np.exp(scores-scores.max(1)[:,None])
    return e/e.sum(1)[:,None]

def softmax_cross_entropy(scores, y):
    n,k=scores.shape
    t=np.eye(k)[y]
    s=scores-scores.max(1)[:,None]
    lp=s-np.log(np.exp(s).sum(1))[:,None]
    return -(t*lp).sum()/n, (softmax(scores)-t)/n

def init_params(n_in, n_hidden, n_out, rng):
    w=lambda i,o: rng.uniform(-1,1,(i,o))*(6/(i+o))**.5
    return dict(W1=w(n_in,n_hidden),b1=np.zeros(n_hidden),W2=w(n_hidden,n_out),b2=np.zeros(n_out))

def forward(params, X):
    h=sigmoid(X@params['W1']+params['b1'])
    return h@params['W2']+params['b2'],h

def predict(params, X):
    return forward(params,X)[0].argmax(1)

def backward(params, X, y):
    s,h=forward(params,X)
    l,d=softmax_cross_entropy(s,y)
    g={}
    d,g['W2'],g['b2']=linear_backward(d,h,params['W2'])
    _,g['W1'],g['b1']=linear_backward(sigmoid_backward(d,h),X,params['W1'])
    return l,g

def sgd_step(params, grads, lr):
    return {k:v-lr*grads[k] for k,v in params.items()}

def train(params, X, y, orders, lr, batch_size):
    L=[]
    for o in orders:
        for b in np.split(o,range(batch_size,len(o),batch_size)):
            params=sgd_step(params,backward(params,X[b],y[b])[1],lr)
        L+=[backward(params,X,y)[0]]
    return params,L

def fit_digits(X, y, rng):
    return train(init_params(64,50,10,rng),X,y,[rng.permutation(len(y)) for _ in range(60)],1,20)[0]
