import numpy as np

def sigmoid(a):
  return 1/(1+np.e**(-a))

def sigmoid_backward(grad_z, z):
  return grad_z*z*(1-z)

def linear(X, W, b):
  return X@W+b

def linear_backward(grad_out, X, W):
  a=grad_out@W.T
  b=X.T@grad_out
  c=sum(grad_out)
  return a,b,c

def softmax(scores):
  s=scores.T-scores.max(1)
  s=np.exp(s)
  return (s/s.sum(0)).T

def softmax_cross_entropy(scores, y):
  n=len(y)
  s=scores.T-scores.max(1)
  l=np.log(np.exp(s).sum(0))-s[y,range(n)]
  g=softmax(scores)
  g[range(n),y]-=1
  return sum(l)/n,g/n

def init_params(n_in, n_hidden, n_out, rng):
  a=(6/(n_in+n_hidden))**.5
  b=(6/(n_out+n_hidden))**.5
  return {'W1':rng.uniform(-1,1,(n_in,n_hidden))*a,'W2':rng.uniform(-1,1,(n_hidden,n_out))*b,'b1':np.zeros(n_hidden),'b2':np.zeros(n_out)}

def forward(params, X):
  p=params
  z=sigmoid(linear(X,p['W1'],p['b1']))
  return linear(z,p['W2'],p['b2']),z

def predict(params, X):
  s,z=forward(params,X)
  return s.argmax(1)

def backward(params, X, y):
  s,z=forward(params,X)
  l,g=softmax_cross_entropy(s,y)
  g,w2,b2=linear_backward(g,z,params['W2'])
  g,w1,b1=linear_backward(g*z*(1-z),X,params['W1'])
  return l,{'W1':w1,'W2':w2,'b1':b1,'b2':b2}

def sgd_step(params, grads, lr):
  for k in grads: params[k]-=lr*grads[k]
  return params

def train(params, X, y, orders, lr, batch_size):
  ls=[]
  for o in orders:
    i=0
    while i<len(o):
      j=i+batch_size
      sgd_step(params,backward(params,X[o[i:j]],y[o[i:j]])[1],lr)
      i=j
    ls.append(backward(params,X,y)[0])
  return params,ls

def fit_digits(X, y, rng):
  return train(init_params(64,64,10,rng),X,y,[rng.permutation(len(y)) for i in range(100)],1,50)[0]
