import numpy as np
def sigmoid(a):
    return 1 / (1 + np.exp(-a))
def sigmoid_backward(grad_z, z):
    #s = sigmoid(z)  <- wrong, z is the output
    s = z
    return s * (1 - s) * grad_z
def linear(X, W, b):
    #print(X.shape, W.shape, b.shape)
    return np.dot(X,W) + b
def linear_backward(grad_out, X, W):
    a = np.dot(grad_out,W.T)
    b = np.dot(X.T,grad_out)
    c = []
    for i in range(W.shape[1]):
        c.append(np.sum(grad_out[:,i]))
    c = np.array(c)
    return a,b,c
def softmax(scores):
    new = scores - np.max(scores)
    new = np.exp(new)
    for i in range(new.shape[0]):
        tot = np.sum(new[i])
        new[i] = new[i]/tot
    return new
def softmax_cross_entropy(scores, y):
    sm = softmax(scores)
    L = 0
    i = 0
    for lab in y:
        c = np.max(scores[i])
        inside = 0
        for s in scores[i]:
            inside = inside + np.exp(s - c)
        L = L + (scores[i][lab] - c - np.log(inside))
        sm[i][lab] -= 1
        i = i + 1
    return -L/i, sm/i
def init_params(n_in, n_hidden, n_out, rng):
    x = 6/(n_in+n_hidden)
    x = np.sqrt(x)
    x2 = 6/(n_out+n_hidden)
    x2 = np.sqrt(x2)
    dic = {"W1":rng.uniform(-x,x,(n_in,n_hidden)),"b1":np.zeros(n_hidden),"W2":rng.uniform(-x2,x2,(n_hidden,n_out)),"b2":np.zeros(n_out)}
    return dic
def forward(params, X):
    A = np.dot(X,params["W1"]) + params["b1"]
    Z = 1 / (1 + np.exp(-A))
    S = np.dot(Z,params["W2"]) + params["b2"]
    return S,Z
def predict(params, X):
    f = forward(params,X)
    guess = np.zeros(X.shape[0])
    for i in range(X.shape[0]):
        guess[i] = np.argmax(f[0][i])
    return guess.astype(int)
def backward(params, X, y):
    f = forward(params,X)
    sce = softmax_cross_entropy(f[0],y)
    lb = linear_backward(sce[1],f[1],params["W2"])
    sb = sigmoid_backward(lb[0],f[1])
    lb2 = linear_backward(sb,X,params["W1"])
    dic = {"W1":lb2[1],"b1":lb2[2],"W2":lb[1],"b2":lb[2]}
    return sce[0],dic
def sgd_step(params, grads, lr):
    for i in params:
        for j in grads:
            if i == j:
                params[i] = params[i] - (lr*grads[j])
    return params
def train(params, X, y, orders, lr, batch_size):
    lst = []
    for i in orders:
        j = 0
        done = False
        while done == False:
            if j + batch_size >= len(i):
                cur = i[j:]
                done = True
            else:
                cur = i[j:j+batch_size]
            newX = np.array([X[k] for k in cur])
            newy = np.array([y[k] for k in cur])
            bw = backward(params,newX,newy)
            params = sgd_step(params,bw[1],lr)
            j = j + batch_size
        bw = backward(params,X,y)
        lst.append(bw[0])
    return params,lst
def fit_digits(X, y, rng):
    lst = []
    for i in range(20):
        nums = np.arange(X.shape[0])
        rng.shuffle(nums)
        lst.append(nums)
    #t = train(init_params(64,24,10,rng),X,y,lst,0.1,36)
    t = train(init_params(64,36,10,rng),X,y,lst,0.7,10)
    return t[0]
