import numpy as np

def sigmoid(a):
    return 1/(1+np.exp(-1*a))

def sigmoid_backward(grad_z, z):
    dzda = z*(1-z)
    grad_a = grad_z*dzda
    return grad_a

def linear(X, W, b):
    out = np.matmul(X,W)+b
    return out

def linear_backward(grad_out, X, W):
    #(N,M)x(M,D)
    grad_X = np.matmul(grad_out,W.T)
    #(D,N)x(N,M)
    grad_W = np.matmul(X.T,grad_out)
    grad_b = np.sum(grad_out,axis=0)
    return grad_X,grad_W,grad_b

def softmax(scores):
    probabilities = []
    for row in scores:
        top = np.exp(row-np.max(row))
        bottom = np.sum(top)
        probabilities.append(top/bottom)
    return np.array(probabilities)

def softmax_cross_entropy(scores, y):
    p = softmax(scores)
    t = np.zeros_like(p)
    surprises = []
    for n in range(len(y)):
        t[n][y[n]] = 1
        row = scores[n]-np.max(scores[n])
        logp = row[y[n]]-np.log(np.sum(np.exp(row)))
        surprises.append(-1*logp)
    loss = np.mean(surprises)
    grad_scores = (p-t)/len(y)
    return loss,grad_scores

def init_params(n_in, n_hidden, n_out, rng):
    r = np.sqrt(6/(n_in+n_hidden))
    W1 = rng.uniform(-r,r,(n_in,n_hidden))
    b1 = np.zeros(n_hidden)
    r = np.sqrt(6/(n_hidden+n_out))
    W2 = rng.uniform(-r,r,(n_hidden,n_out))
    b2 = np.zeros(n_out)
    params = {"W1":W1,"b1":b1,"W2":W2,"b2":b2}
    return params

def forward(params, X):
    W1 = params["W1"]
    b1 = params["b1"]
    W2 = params["W2"]
    b2 = params["b2"]
    A = linear(X,W1,b1)
    hidden = sigmoid(A)
    scores = linear(hidden,W2,b2)
    return scores,hidden

def predict(params, X):
    scores,hidden = forward(params,X)
    probs = softmax(scores)
    labels = np.argmax(probs,axis=1)
    return labels

def backward(params, X, y):
    W1 = params["W1"]
    W2 = params["W2"]
    scores,hidden = forward(params,X)
    loss,grad_S = softmax_cross_entropy(scores,y)
    grad_Z,grad_W2,grad_b2 = linear_backward(grad_S,hidden,W2)
    grad_A = sigmoid_backward(grad_Z,hidden)
    #print(grad_A)
    grad_X,grad_W1,grad_b1 = linear_backward(grad_A,X,W1)
    grads = {"W1":grad_W1,"b1":grad_b1,"W2":grad_W2,"b2":grad_b2}
    return loss,grads

def sgd_step(params, grads, lr):
    for key in ["W1","b1","W2","b2"]:
        params[key] = params[key]-lr*grads[key]
    return params

def train(params, X, y, orders, lr, batch_size):
    losses = []
    number_of_batches = int(len(X)/batch_size)
    if number_of_batches == 0:
        number_of_batches = 1
    for epoch in range(len(orders)):
        this_order = orders[epoch]
        for batch in range(number_of_batches):
            samples = this_order[batch*batch_size:(batch+1)*batch_size]
            X_batch = X[samples]
            y_batch = y[samples]
            loss,grads = backward(params,X_batch,y_batch)
            params = sgd_step(params,grads,lr)
        scores,hidden = forward(params,X)
        loss,grad_S = softmax_cross_entropy(scores,y)
        losses.append(loss)
    return params,losses

def fit_digits(X, y, rng):
    #lr 0.1 was too slow, 1 works
    params = init_params(64,32,10,rng)
    orders = []
    for i in range(30):
        orders.append(rng.permutation(len(X)))
    orders = np.array(orders)
    params,losses = train(params,X,y,orders,1,32)
    #plt.plot(losses)
    return params
