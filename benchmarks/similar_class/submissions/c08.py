import numpy as np

def sigmoid(a):
  return 1/(1+np.exp(-a))

def sigmoid_backward(grad_z, z):
  return grad_z*z*(1-z)

def linear(X, W, b):
  return np.dot(X,W)+b

def linear_backward(grad_out, X, W):
  return np.dot(grad_out,W.T), np.dot(X.T,grad_out), np.sum(grad_out,0)

def softmax(scores):
  e = np.exp(scores.T-scores.max(1))
  return (e/e.sum(0)).T

def softmax_cross_entropy(scores, y):
  s = scores.T-scores.max(1)   # K x N, broadcasts nicer
  cols = np.arange(len(y))
  loss = np.mean(np.log(np.exp(s).sum(0))-s[y,cols])
  g = softmax(scores)
  g[cols,y] -= 1
  g /= len(y)
  return loss, g

def init_params(n_in, n_hidden, n_out, rng):
  r1, r2 = (6/(n_in+n_hidden))**0.5, (6/(n_hidden+n_out))**0.5
  return {'W1':rng.uniform(-r1,r1,(n_in,n_hidden)), 'W2':rng.uniform(-r2,r2,(n_hidden,n_out)),
          'b1':np.zeros(n_hidden), 'b2':np.zeros(n_out)}

def forward(params, X):
  p = params
  z = sigmoid(linear(X,p['W1'],p['b1']))
  return linear(z,p['W2'],p['b2']), z

def predict(params, X):
  return forward(params,X)[0].argmax(1)

def backward(params, X, y):
  g = {}
  s,z = forward(params,X)
  l,gs = softmax_cross_entropy(s,y)
  gz,g['W2'],g['b2'] = linear_backward(gs,z,params['W2'])
  gx,g['W1'],g['b1'] = linear_backward(sigmoid_backward(gz,z),X,params['W1'])
  return l,g

def sgd_step(params, grads, lr):
  for k in grads: params[k] -= lr*grads[k]
  return params

def train(params, X, y, orders, lr, batch_size):
  res = []
  for o in orders:
    nb = max(len(o)//batch_size, 1)
    for ix in o[:nb*batch_size].reshape(nb,-1):
      l,g = backward(params,X[ix],y[ix])
      sgd_step(params,g,lr)
    l,g = backward(params,X,y)
    res.append(l)
    #print(len(res), l)
  return params,res

def fit_digits(X, y, rng):
  p = init_params(64,36,10,rng)
  for ep in range(50):
    train(p,X,y,rng.permutation(len(X))[None],2*0.96**ep,32)
  return p
