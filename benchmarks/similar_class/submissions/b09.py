from numpy import *


def sigmoid(a):
    return (1+exp(-a))**-1

def sigmoid_backward(grad_z, z):
    return grad_z*z-grad_z*z*z

def linear(X, W, b):
    return dot(X,W)+outer(ones(len(X)),b)

def linear_backward(grad_out, X, W):
    G=grad_out
    return dot(G,W.T),dot(X.T,G),dot(G.T,ones(len(G)))

def softmax(scores):
    e=exp(scores-amax(scores))   # subtract max to stop overflow
    return (e.T/e.sum(1)).T

def softmax_cross_entropy(scores, y):
    n=len(y)
    s=scores-amax(scores)
    t=zeros(shape(s)); t[arange(n),y]=1
    J=mean(log(exp(s).sum(1))-(s*t).sum(1))
    return J,(softmax(scores)-t)/n

def init_params(n_in, n_hidden, n_out, rng):
    D,M,K=n_in,n_hidden,n_out
    u=rng.uniform(-1,1,(D,M))*sqrt(6./(D+M))
    v=rng.uniform(-1,1,(M,K))*sqrt(6./(M+K))
    return {'W1':u,'b1':zeros(M),'W2':v,'b2':zeros(K)}

def forward(params, X):
    p=params
    z=sigmoid(linear(X,p['W1'],p['b1']))
    s=linear(z,p['W2'],p['b2'])
    return s,z

def predict(params, X):
    return array([argmax(s) for s in forward(params,X)[0]])

def backward(params, X, y):
    s,z=forward(params,X)
    J,e2=softmax_cross_entropy(s,y)
    e1,dv,dc=linear_backward(e2,z,params['W2'])
    e0,du,db=linear_backward(sigmoid_backward(e1,z),X,params['W1'])
    return J,{'W1':du,'b1':db,'W2':dv,'b2':dc}

def sgd_step(params, grads, lr):
    for k in params: params[k]-=lr*grads[k]
    return params

def train(params, X, y, orders, lr, batch_size):
    J=[]
    for o in orders:
        i=0; j=batch_size
        while i<len(o):
            sgd_step(params,backward(params,X[o[i:j]],y[o[i:j]])[1],lr)
            i=j; j+=batch_size
        J+=[backward(params,X,y)[0]]
    return params,array(J)

def fit_digits(X, y, rng):
    p=init_params(64,64,10,rng)
    tol=0.03; J=[inf]; it=0
    while J[-1]>tol and it<100:   # iterate to convergence
        p,J=train(p,X,y,[rng.permutation(len(y))],.7,20)
        it+=1
    return p
