import numpy as np
import math

def sigmoid(a):
    a = np.array(a)
    flat = a.flatten()
    answer = []
    for num in flat:
        if num < -700:
            answer.append(0.0)
        else:
            answer.append(1/(1+math.exp(-num)))
    return np.array(answer).reshape(a.shape)

def sigmoid_backward(grad_z, z):
    slope = z*(1-z)
    answer = slope*grad_z
    return answer

def linear(X, W, b):
    answer = np.dot(X,W)
    for i in range(len(answer)):
        answer[i] = answer[i] + b
    return answer

def linear_backward(grad_out, X, W):
    gx = np.dot(grad_out, np.transpose(W))
    gw = np.dot(np.transpose(X), grad_out)
    gb = np.zeros(len(W[0]))
    for row in grad_out:
        gb = gb + row
    return gx, gw, gb

def softmax(scores):
    answer = []
    for row in scores:
        biggest = max(row)
        tops = []
        for s in row:
            tops.append(math.exp(s-biggest))
        bottom = sum(tops)
        answer.append([t/bottom for t in tops])
    return np.array(answer)

def softmax_cross_entropy(scores, y):
    p = softmax(scores)
    total = 0
    for i in range(len(y)):
        biggest = max(scores[i])
        bottom = 0
        for s in scores[i]:
            bottom = bottom + math.exp(s-biggest)
        total = total - (scores[i][y[i]] - biggest - math.log(bottom))
        p[i][y[i]] = p[i][y[i]] - 1
    return total/len(y), p/len(y)

def init_params(n_in, n_hidden, n_out, rng):
    params = {}
    r = math.sqrt(6/(n_in+n_hidden))
    params["W1"] = np.zeros((n_in,n_hidden))
    for i in range(n_in):
        for j in range(n_hidden):
            params["W1"][i][j] = rng.uniform(-r,r)
    r = math.sqrt(6/(n_hidden+n_out))
    params["W2"] = np.zeros((n_hidden,n_out))
    for i in range(n_hidden):
        for j in range(n_out):
            params["W2"][i][j] = rng.uniform(-r,r)
    params["b1"] = np.zeros(n_hidden)
    params["b2"] = np.zeros(n_out)
    return params

def forward(params, X):
    A = linear(X,params["W1"],params["b1"])
    Z = sigmoid(A)
    S = linear(Z,params["W2"],params["b2"])
    return S,Z

def predict(params, X):
    S,Z = forward(params,X)
    answer = []
    for row in S:
        answer.append(list(row).index(max(row)))
    return np.array(answer)

def backward(params, X, y):
    S,Z = forward(params,X)
    step1 = softmax_cross_entropy(S,y)
    step2 = linear_backward(step1[1],Z,params["W2"])
    step3 = sigmoid_backward(step2[0],Z)
    step4 = linear_backward(step3,X,params["W1"])
    grads = {}
    grads["W1"] = step4[1]
    grads["b1"] = step4[2]
    grads["W2"] = step2[1]
    grads["b2"] = step2[2]
    return step1[0], grads

def sgd_step(params, grads, lr):
    params["W1"] = params["W1"] - lr*grads["W1"]
    params["b1"] = params["b1"] - lr*grads["b1"]
    params["W2"] = params["W2"] - lr*grads["W2"]
    params["b2"] = params["b2"] - lr*grads["b2"]
    return params

def train(params, X, y, orders, lr, batch_size):
    losses = []
    for e in range(len(orders)):
        xs = []
        ys = []
        count = 0
        for n in orders[e]:
            xs.append(X[n])
            ys.append(y[n])
            count = count + 1
            # batch is full or we ran out
            if len(xs) == batch_size or count == len(X):
                l, g = backward(params, np.array(xs), np.array(ys))
                params = sgd_step(params,g,lr)
                xs = []
                ys = []
        l, g = backward(params,X,y)
        losses.append(l)
    return params, losses

def fit_digits(X, y, rng):
    orders = []
    for i in range(20):
        orders.append(rng.permutation(len(y)))
    start = init_params(64,30,10,rng)
    result = train(start,X,y,orders,1,20)
    return result[0]
